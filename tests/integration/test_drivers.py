"""Forward compatibility, host CPUs, and the drivers of Windows and Jetson."""

import pytest
from harness import compiled, tool


@pytest.mark.parametrize(
    "gpu, verdict, error, message",
    [
        ("A100@535.104.05", "cubin", 0, "with cuda-compat 13.0"),
        ("RTX3090@535", "fail", 35, "GeForce"),
        ("RTX3090@580", "cubin", 0, "RTX3090"),
        ("A100@575", "unknown", 0, "unconfirmed"),
        ("8.0@535", "unknown", 0, "name the product"),
        ("A100@530", "fail", 35, "not supported"),
        ("B200@535", "fail", 100, "base driver"),
    ],
)
def test_forward_compatibility(project, gpu, verdict, error, message):
    row = tool("check", compiled("sm_80 compute_80"), "--gpu", gpu, "--forward-compat", "13.0", "--json").json["files"][
        0
    ]["gpus"][0]
    assert (row["verdict"], row["error"]) == (verdict, error)
    build = project("drivers/forward_compat", f"-DGPUS={gpu}")
    build.configure().expect(int(verdict == "fail"), message)
    if gpu.startswith("A100") and verdict != "fail":
        build.build().expect(0)


def test_hosts_windows_numbers_and_jetsons():
    tool("check", compiled("sm_90"), "--gpu", "GH200").expect(1, "x86_64 code.*aarch64").raises("wrong-host")
    tool("check", compiled("sm_90"), "--gpu", "9.0,H100,aws:p5").expect(0)
    tool("check", compiled("sm_90", "-fatbin"), "--gpu", "GH200").expect(0)
    modern = compiled("sm_80 sm_53", "-fatbin", toolkit="12.9")
    tool("check", modern, "--gpu", "A100@527.41").expect(1, "528.33").raises("driver-too-old")
    tool("check", modern, "--gpu", "A100@528.33,A100@525.60.13").expect(0)
    tool("check", modern, "--gpu", "Jetson Nano").expect(1, "CUDA 10.2").raises("past-last-cuda")
