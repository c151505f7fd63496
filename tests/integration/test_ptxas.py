"""The quick .ptxas test must refuse what compiling as the driver does refuses, and nothing else."""

import pytest
from harness import compiled, nvcc, tool

LOOK_UP = "mov.u64 %d2, s; cvt.u64.u32 %d3, %r1; add.u64 %d2, %d2, %d3; ld.volatile.shared.u32 %r1, [%d2];"
SYNCHRONIZE = "{ .param .b32 r; call (r), cudaDeviceSynchronize, (); }"
# Declarations, a kernel's body, and what ptxas says of them.
PTX = {
    "sound": ("", "", None),
    "all-shared-memory": (".shared .align 4 .b8 s[49152];", LOOK_UP, None),
    "unknown-instruction": ("", "xx.y %r1;", "known instruction"),
    "newer-instruction": ("", "elect.sync %r1|%p, -1;", "requires .target sm_90"),
    "gone-from-later-gpus": (".extern .func (.param .b32 r) cudaDeviceSynchronize();", SYNCHRONIZE, "Unsupported Func"),
    "too-much-shared-memory": (".shared .align 4 .b8 s[49156];", LOOK_UP, "too much shared"),
    "too-much-constant-memory": (".const .b8 s[70000];", LOOK_UP.replace("volatile.shared", "const"), "constant data"),
    "undefined-function": (".extern .func f();", "call f, ();", "Unresolved extern"),
}


@pytest.mark.parametrize("case", PTX)
def test_the_quick_way_agrees_with_the_drivers_way(tmp_path, case):
    declarations, body, complaint = PTX[case]
    (tmp_path / "k.ptx").write_text(
        f".version 8.0\n.target sm_80\n.address_size 64\n{declarations}\n.visible .entry k(.param .u64 p) {{\n"
        ".reg .b32 %r<2>; .reg .b64 %d<4>; .reg .pred %p;\nld.param.u64 %d1, [p]; mov.u32 %r1, %tid.x;\n"
        f"{body}\nst.global.u32 [%d1], %r1; ret;\n}}\n"
    )
    command = ["ptxas", tmp_path / "k.ptx", "--ptxas", nvcc().with_name("ptxas")]
    quick, full = tool(*command), tool(*command, "--estimate")
    if complaint:
        quick.expect(1, complaint).raises("ptx-invalid")
        assert quick.text.count("will not run") == full.expect(1).text.count("will not run")
    else:
        quick.expect(0, "sm_121: checked", absent="an estimate")
        full.expect(0, "sm_121: .* s, an estimate of the delay")


def calls_of_ptxas(tmp_path, images, *options, before=""):
    log, spy = tmp_path / "log", tmp_path / "ptxas"
    log.write_text("")
    spy.write_text(f'#!/bin/sh\necho "$*" >>"{log}"\n{before}\nexec "{nvcc().with_name("ptxas")}" "$@"\n')
    spy.chmod(0o755)
    tool("ptxas", compiled(images), "--ptxas", spy, *options).expect(0)
    calls = [line.split() for line in log.read_text().splitlines() if "-arch" in line]
    return sorted(words[0].removeprefix("-arch=") + " -O0" * ("-O0" in words) for words in calls)


def test_how_much_work_ptxas_is_given(tmp_path):
    parsed = ["compute_100", "compute_110", "compute_120", "compute_121"]
    optimised = [name.replace("compute", "sm") for name in parsed]
    assert calls_of_ptxas(tmp_path, "sm_90 compute_90") == parsed
    assert calls_of_ptxas(tmp_path, "sm_80 compute_90") == [*parsed[:3], "compute_90", "sm_121 -O0"]
    assert calls_of_ptxas(tmp_path, "sm_90 compute_90", "--estimate") == optimised
    only_the_quick_way_refuses = "case $1 in -arch=compute_110) exit 1 ;; esac"
    assert calls_of_ptxas(tmp_path, "sm_90 compute_90", before=only_the_quick_way_refuses) == parsed + optimised


def test_the_estimate_is_a_setting_of_the_build(project):
    build = project("checks/library", "-DMAX_SIZE=1GB")
    for setting in ("ON", "OFF"):
        build.configure(f"-DCUDA_PORTABLE_ESTIMATE_JIT={setting}").expect(0)
        build.build().expect(0)
        assert ("an estimate of the delay" in build.test("-R", "ptxas").expect(0).text) == (setting == "ON")
