"""inspect and check."""

import random
import struct

import pytest
from harness import SOURCES, compiled, images, program, run, tool

MAGIC = bytes.fromhex("50ED55BA01001000")
TEMPLATE = """template <class T> __global__ void reduce_rows(T* p) { *p = 1; }
template __global__ void reduce_rows<float>(float*);"""


def fatbin(names="sm_80 compute_80", *flags, **options):
    return compiled(names, "-fatbin", *flags, source=TEMPLATE, **options)


def patched(tmp_path, path, offset, layout, value):
    data = bytearray(path.read_bytes())
    struct.pack_into(layout, data, data.index(MAGIC) + offset, value)
    (tmp_path / "patched").write_bytes(data)
    return tmp_path / "patched"


@pytest.mark.parametrize("mode, method", [("none", "none"), ("speed", "lz4"), ("size", "zstd")])
def test_inspect_reads_each_compression_and_suffix(mode, method):
    path = fatbin("sm_90a sm_100f compute_80", f"--compress-mode={mode}", "-Xfatbin=-compress-all")
    file = tool("inspect", "--kernels", "--json", path).expect(0).json["files"][0]
    assert file["images"] == {"sm_90a": 1, "sm_100f": 1, "compute_80": 1}
    assert file["image_details"]["sm_90a"]["compression"] == [method]
    assert file["driver_floor"] == {"cubin": "580.65.06", "jit": "580.65.06"}
    assert [kernel["name"] for kernel in file["kernels"]] == ["void reduce_rows<float>(float*)"]


@pytest.mark.parametrize(
    "toolkit, names, flags, cubin, jit",
    [
        ("12.0", "sm_80", [], "525.60.13", None),
        ("12.9", "sm_80 compute_80", [], "525.60.13", "575.51.03"),
        ("12.9", "sm_100", ["--compress-mode=size"], "570", None),
        ("13.2", "sm_80 compute_80", [], "580.65.06", "595.45.04"),
    ],
)
def test_floors(toolkit, names, flags, cubin, jit):
    file = tool("inspect", "--json", fatbin(names, *flags, toolkit=toolkit)).json["files"][0]
    assert (file["toolkit"], file["driver_floor"]) == (toolkit, {"cubin": cubin, "jit": jit})


def test_containers_are_judged_alone_and_named(tmp_path):
    narrow = compiled("sm_80", "-c", source=TEMPLATE, name="a_rather_long_name_for_reduce.cu.o")
    wide = compiled("sm_80 sm_90 compute_90", "-c", name="main.o")
    run("ar", "rc", tmp_path / "libsolver.a", narrow, wide).expect(0)
    check = ["check", tmp_path / "libsolver.a", "--gpu"]
    tool(*check, "A100").expect(0)
    tool(*check, "A100,H100").expect(
        1, "partial", r"libsolver.a\(a_rather_long_name_for_reduce.cu.o\) holds only sm_80", "reduce_rows<float>"
    )
    tool(*check, "H100", "--allow-partial").expect(0)
    tool(*check, "T4", "--allow-partial").expect(1, "error 209")
    tool(*check, "A100", "--require-ptx").expect(1, "without plain PTX")


def test_requirements():
    path = fatbin()
    tool("check", "--gpu", "H100", path, "--require-ptx").expect(0, "jit")
    tool("check", path, "--gpu", "H100", "--require-cubin").expect(1, "no cubin")
    tool("check", path, "--gpu", "A100", "--gpu", "L4", "--require-cubin").expect(0)
    tool("check", fatbin("sm_90a compute_90a"), "--gpu", "H100", "--require-ptx").expect(1, "without plain PTX")
    tool("check", path, "--gpu", "A100@580", "--driver", "535").expect(0)
    tool("check", path, "--gpu", "A100", "--driver", "535").expect(1, "error 35")


def test_the_link_stub_does_not_count():
    path = compiled("", source=None, inputs=[compiled("sm_80", "-c", name="a.o")])
    assert images(path) == {"sm_75", "sm_80"}
    assert tool("check", path, "--gpu", "T4,A100", "--json").json["files"][0]["gpus"][0]["verdict"] == "fail"
    tool("check", path, "--gpu", "A100").expect(0)


def test_another_host_cpu():
    path = compiled("sm_87", "-c", "-ccbin", program("aarch64-linux-gnu-g++"), "-target-dir", "x86_64-linux")
    tool("inspect", path).expect(0, "host aarch64", "sm_87")


def test_no_device_code():
    tool("inspect", program("true")).expect(0, "no device code")
    assert tool("check", program("true"), "--gpu", "A100", "--json").expect(1).json["ok"] is False


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["--gpu", "H1000"], "unknown GPU.*H100"),
        (["--gpu", "rtx6000"], "ambiguous.*RTX 6000 Ada"),
        (["--gpu", "9.9"], "unknown GPU"),
        (["--gpu", ","], "needs a GPU"),
        (["--gpu", "A100", "--driver", "12.4"], "not a driver"),
        (["--gpu", "A100", "--jit", "x"], "--jit"),
        (["--gpu", "A100", "missing"], "missing: cannot open"),
    ],
)
def test_bad_usage(arguments, message):
    tool("check", fatbin(), *arguments).expect(2, message)


@pytest.mark.parametrize(
    "offset, layout, value, cause",
    [
        (8, "<Q", 1 << 40, "fatbin needs"),
        (20, "<I", 8, "header size"),
        (24, "<Q", 2**64 - 64, "entry needs"),
        (32, "<I", 1 << 30, "compressed size"),
        (72, "<Q", 1 << 40, "limit"),
        (72, "<Q", 9, "does not decompress"),
    ],
)
def test_damage_is_named(tmp_path, offset, layout, value, cause):
    path = patched(tmp_path, fatbin("sm_80", "--compress-mode=size"), offset, layout, value)
    tool("inspect", "--kernels", path).expect(2, cause, absent="no device code")


def test_what_is_newer_than_the_tool_is_unknown(tmp_path):
    tool("check", patched(tmp_path, fatbin("sm_80"), 16, "<H", 128), "--gpu", "A100").expect(1, "unknown").raises(
        "image-unreadable"
    )
    tool("check", patched(tmp_path, fatbin("sm_80"), 44, "<I", 140), "--gpu", "14.0").expect(0, "sm_140")
    future = patched(tmp_path, fatbin("compute_80"), 42, "<H", 10)
    assert tool("inspect", "--json", future).json["files"][0]["driver_floor"] == {"cubin": "unknown", "jit": "unknown"}


def test_any_cut_is_damage_and_no_change_crashes(tmp_path):
    generator = random.Random(3)
    solve = compiled("sm_80 compute_80", "-dc", source=SOURCES["solve.cu"], name="solve.o")
    run("ar", "rcs", tmp_path / "lib.a", solve, compiled("sm_80", "-c", name="a.o")).expect(0)
    for path in (solve, tmp_path / "lib.a", fatbin()):
        data = path.read_bytes()
        for _ in range(25):
            (tmp_path / "cut").write_bytes(data[: generator.randrange(9, len(data) - 1)])
            tool("inspect", tmp_path / "cut").expect(2, "truncated|damaged", absent="no device code")
            changed = bytearray(data)
            for _ in range(20):
                changed[generator.randrange(len(data))] = generator.randrange(256)
            (tmp_path / "changed").write_bytes(changed)
            result = tool("check", tmp_path / "changed", "--gpu", "A100@580,H100", "--hollow", "--json")
            assert result.code in (0, 1, 2) and result.json["schema"] == 1


GUARDED = """
__global__ void guarded(int* p) {
#if __CUDA_ARCH__ >= 900
  *p = 1;
#endif
}
__global__ void trapping(int* p) {
#if __CUDA_ARCH__ >= 900
  *p = 1;
#else
  __trap();
#endif
}
__global__ void always_empty() {}
__global__ void one_store(int* p) { *p = 1; }
"""


@pytest.mark.parametrize(
    "toolkit, old, gpu",
    [
        ("13.0", "sm_75", "T4"),
        ("13.0", "sm_80", "A100"),
        ("13.0", "compute_80", "A100"),
        ("12.0", "sm_70", "V100"),
        ("12.0", "sm_61", "P40"),
    ],
)
def test_hollow_kernels(toolkit, old, gpu):
    path = compiled(f"{old} sm_90 compute_90", "-fatbin", source=GUARDED, toolkit=toolkit)
    tool("check", path, "--gpu", gpu, "--hollow").expect(
        0,
        f"guarded is hollow: it does nothing on {gpu}",
        "trapping is hollow: it only traps",
        absent="always_empty|one_store",
    )
    tool("check", path, "--gpu", "H100", "--hollow").expect(0, absent="is hollow")


def test_hollow_trailing_ptx_and_debug_builds():
    tool("check", compiled("sm_90 compute_80", "-fatbin", "-G", source=GUARDED), "--gpu", "H100", "--hollow").expect(
        0, absent="always_empty"
    )
    tool("check", compiled("sm_90 compute_80", "-fatbin", source=GUARDED), "--gpu", "H100", "--hollow").expect(
        0, "newer GPUs that JIT compute_80"
    )
