"""Whether a package as a whole is of use on a GPU."""

import json

import pytest
from harness import compiled, double, tool, toolkit_folder
from reports import report

from shipped import CORE, answers, assembled, fatbin, kernel, library, listed, wheel, written


@pytest.mark.parametrize(
    "other, expected",
    [
        ("sm_80 sm_90: solve", "no yes yes no"),
        ("sm_90: fast", "no limited yes no"),
        ("sm_90a: fast", "no limited yes no"),
        ("sm_80: solve", "no yes no no"),
        ("sm_80: core", "no yes limited no"),
        ("sm_75: solve", "limited no no no"),
    ],
)
def test_general_code_against_specialised(tmp_path, module, other, expected):
    assert answers(wheel(tmp_path, {"p/ops.so": module(CORE, other)}), "T4,A100,H100,B200") == expected


@pytest.mark.parametrize(
    "old, expected",
    [
        ("sm_75: _Z4gemmILi2EEvv", "limited"),
        ("sm_80: _Z4gemmILi2EEvv", "no"),
        ("sm_80 sm_120: _Z4gemmILi2EEvv", "limited"),
        ("sm_80: _Z4gemmI4Sm80Evv", "limited"),
        ("sm_75: _Z4scanILi2EEvv", "no"),
    ],
)
def test_a_variant_is_of_a_family_that_loads(tmp_path, module, old, expected):
    assert answers(wheel(tmp_path, {"p/ops.so": module("sm_80 sm_90: _Z4gemmILi4EEvv", old)}), "H100") == expected


@pytest.mark.parametrize("name, expected", [("attention_for_sm80", "limited"), ("solve", "no")])
def test_a_module_whose_kernels_name_their_gpus(tmp_path, module, name, expected):
    assert (
        answers(wheel(tmp_path, {"p/ops.so": module(CORE), "p/more.so": module(f"sm_80: {name}")}), "H100") == expected
    )


def test_the_answer_comes_first_and_names_what_is_limited(tmp_path, module):
    path = wheel(tmp_path, {"p/ops.so": module(CORE), "p/hopper.so": module("sm_90a: fast")})
    text = (
        tool("supports", path, "--gpu", "A100,H100")
        .expect(0, r"Not on A100: p/hopper.so \(fast\)", absent="never use")
        .raises("specialised-code")
        .stdout
    )
    assert text.startswith("pkg.whl: Runs on A100 and H100. Needs driver 580.65.06.\n")
    tool("supports", path, "--gpu", "H100").expect(0, absent="never use")
    tool("supports", path, "--gpu", "H100", "--verbose").expect(0, "These GPUs never use")
    tool("check", path, "--gpu", "A100").expect(1, "run `cuda-portable supports`")
    tool("check", path, "--gpu", "H100").expect(0, absent="supports")


def test_fixes_are_a_consumers(tmp_path, module):
    path = wheel(tmp_path, {"p/a.so": module(CORE), "p/b.so": module("sm_80 sm_90: solve")})
    text = tool("supports", path, "--gpu", "A100@535").expect(
        1, "update the driver to 580.65.06", "cuda-compat-13-0", "build for CUDA 12", absent="gencode"
    )
    assert text.stdout.count("error:") == 1
    tool("supports", path, "--gpu", "RTX3090@535").expect(1, "update the driver", absent="cuda-compat")
    tool("supports", path, "--gpu", "A100@535", "--forward-compat", "13.0").expect(0)
    tool("supports", path, "--gpu", "V100@535").expect(1, "CUDA 12.9 or older", absent="update the driver")


def test_an_old_driver_makes_no_holes(tmp_path):
    general = fatbin("sm_75 sm_80", "solve", "--compress-mode=size")
    path = assembled(tmp_path, [(".nv_fatbin", general), kernel("sm_75", "tuned")], "libcublas.so.13")
    tool("supports", path, "--gpu", "A100@535").expect(1, "update the driver", absent="older than")
    assert answers(path, "A100@580") == "yes"


def test_builds_for_several_cuda_versions(tmp_path):
    old, new = library("sm_80", toolkit="12.9").read_bytes(), library("sm_80 sm_120").read_bytes()
    path = wheel(tmp_path, {"p/libp_cuda129.so": old, "p/libp_cuda130.so": new})
    rows = report("supports", path, "--gpu", "A100@535,RTX5090@575,RTX5090@580")["gpus"]
    assert [(row["supported"], row["driver_floor"]) for row in rows] == [
        ("yes", "525.60.13"),
        ("no", "580.65.06"),
        ("yes", "580.65.06"),
    ]
    tool("supports", path, "--gpu", "A100,RTX5090").raises("alternative-builds")
    assert answers(wheel(tmp_path, {"p/libone.so": old, "p/libtwo.so": new}), "A100@535") == "no"


def test_a_store_of_cubins(tmp_path):
    cubins = {name: compiled(name, "-cubin").read_bytes() for name in ("sm_80", "sm_90a", "sm_100f")}
    path = wheel(tmp_path, {f"p/{name}/{index}.cubin": cubins[name] for name in cubins for index in range(40)})
    assert answers(path, "T4,A100,H100,B300") == "no limited limited limited"
    for command in ("supports", "check"):
        assert len(tool(command, path, "--gpu", "T4,A100,H100").expect(1).stdout.splitlines()) < 40
    assert tool("check", path, "--gpu", "T4", "--verbose").stdout.count("error:") == 120


def test_ir_is_for_nvjitlink(tmp_path):
    ir = fatbin("lto_80", "solve", "-rdc=true")
    assert answers(assembled(tmp_path, [kernel("sm_90", "fast"), (".rodata", ir)]), "H100") == "yes"
    assert answers(wheel(tmp_path, {"p/ir.fatbin": ir}), "T4,H100") == "no yes"


def test_plug_ins(tmp_path, module):
    plug_in = module("sm_80: solve", needs=["libabsent.so"])
    members = {"p/core.so": module(CORE), "p/plugin.so": plug_in}
    tool("supports", wheel(tmp_path, members), "--gpu", "H100").expect(0, "limited", "lacks libabsent.so").raises(
        "optional-part"
    )
    assert answers(wheel(tmp_path, members | {"p/libabsent.so": module(soname="libabsent.so")}), "H100") == "no"
    assert (
        answers(wheel(tmp_path, members | {"p/plugin.so": module("sm_80: solve", needs=["libtorch.so"])}), "H100")
        == "no"
    )
    vendor = module(CORE, soname="libnvjpeg.so.13")
    assert answers(wheel(tmp_path, {"p/libnvjpeg.so.13": vendor, "p/plugin.so": plug_in}), "H100") == "no"


def test_rows_of_data_and_files_that_are_not_run(tmp_path, module):
    old = module("sm_80: solve")
    assert answers(wheel(tmp_path, {"torchao/_C.so": old}, "torchao"), "H100") == "limited"
    assert answers(wheel(tmp_path, {"other/_C.so": old}), "H100") == "no"
    assert answers(wheel(tmp_path, {"p/core.so": module(CORE), "p/tests/old.so": old}), "H100") == "yes"


def test_compilers_are_read_and_not_run(tmp_path):
    def compiler(banner):
        return assembled(tmp_path, [(".rodata", b"Cuda compilation tools, release \0" + banner)]).read_bytes()

    old, new = (compiler(b"Cuda compilation tools, release %s, V0" % version) for version in (b"12.8", b"13.0"))
    for name in ("bin/ptxas", "libnvrtc.so.12", "libnvrtc-0a1b2c3d.so.12", "libnvJitLink.so.12"):
        assert answers(wheel(tmp_path, {name: old}), "V100,H100@535,B300") == "yes yes no"
    assert answers(wheel(tmp_path, {"ptxas": new}), "V100,H100@535,B300") == "no no yes"
    assert answers(wheel(tmp_path, {"ptxas": old, "ptxas-blackwell": new}), "V100,H100@535,B300") == "yes yes yes"
    assert answers(wheel(tmp_path, {"ptxas": compiler(b"")}), "H100") == "unknown"
    tool("supports", tmp_path / "pkg.whl", "--gpu", "H100").raises("compiler-unknown")
    assert answers(wheel(tmp_path, {"libnvrtc-builtins.so.12": compiler(b"")}), "H100") == "yes"
    tool("supports", toolkit_folder() / "bin/ptxas", "--gpu", "V100").expect(1, "ptxas from CUDA 13.0").raises(
        "compiler-lacks-gpu"
    )


def test_requirements_that_were_not_judged(tmp_path, module):
    requires = ["numpy", "torch>=2", 'triton; extra == "fast"', "nvidia_cudnn_cu13==9"]
    path = wheel(tmp_path, {"p/__init__.py": b""}, requires=requires)
    tool("supports", path, "--gpu", "A100").expect(
        0, "no GPU code of its own", "not judged: nvidia-cudnn-cu13 and torch[.]"
    ).raises("requirement-not-judged")
    torch = wheel(tmp_path, {"torch/ops.so": module(CORE)}, "torch")
    tool("supports", path, torch, "--gpu", "A100").expect(0, "not judged: nvidia-cudnn-cu13[.]")


def test_environments_name_the_package_that_decides(tmp_path, module):
    site = "lib/python3.12/site-packages/"
    old = library("sm_75 sm_80", toolkit="12.9").read_bytes()
    sparse = module("sm_80: solve", soname="libcusparseLt.so.0")
    pip = listed("wide", {"wide/a,b.so": old}) | listed("sparse", {"nvidia/libcusparseLt.so.0": sparse})
    conda = {"name": "narrow", "version": "2.1", "files": ["lib/libnarrow.so"]}
    root = written(tmp_path / "env", {site + name: content for name, content in pip.items()})
    assert answers(root, "T4@535,A100@535") == "limited limited"
    written(root, {"lib/libnarrow.so": module(CORE), "conda-meta/narrow.json": json.dumps(conda).encode()})
    written(root, {"pkgs/stale-1/lib.so": module("sm_75: solve"), "envs/other/lib.so": module("sm_75: solve")})
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        rows = report("supports", "--gpu", "T4,A100", env={"VIRTUAL_ENV": "", variable: root}, code=1)["gpus"]
        assert [(row["supported"], row["decided_by"]["name"]) for row in rows] == [("no", "narrow"), ("yes", "narrow")]
        assert {(each["name"], each["version"]) for each in rows[0]["packages"]} == {
            ("wide", "1.0"),
            ("sparse", "1.0"),
            ("narrow", "2.1"),
        }
    tool("supports", env={"VIRTUAL_ENV": "", "CONDA_PREFIX": ""}).expect(2, "no virtual or conda environment")


def test_without_gpus_it_takes_this_machines_or_all():
    path = library("sm_80")
    rows = report("supports", path, env=double(DOUBLE_GPUS="80,80,90"), code=1)["gpus"]
    assert [(row["compute_capability"], row["driver"], row["supported"]) for row in rows] == [
        ("8.0", "580", "yes"),
        ("9.0", "580", "no"),
    ]
    rows = report("supports", path, env=double(DOUBLE_INIT_ERROR=100), code=0)["gpus"]
    assert {row["compute_capability"] for row in rows if row["supported"] == "yes"} == {"8.0", "8.6", "8.9"}


def test_the_page_opens_with_the_answer_and_one_grid(tmp_path, module):
    path = wheel(tmp_path, {"p/<b>.so": module(CORE), "p/hopper.so": module("sm_90a: fast")})
    for command, row in (
        ("supports", "class=no>no.*class=limited>limited"),
        ("check", "class=fail>fail.*class=partial"),
    ):
        page = (
            tool(command, path, "--gpu", "A100", "--format", "html")
            .expect(0 if command == "supports" else 1, r"A100 \(8.0\).*" + row, absent="<script|https?://|<b>[.]so")
            .stdout
        )
        order = [page.index(part) for part in ('class="answer', "GPU by driver", "class=legend", "<summary><b>pkg 1.0")]
        assert order == sorted(order) and page.count("GPU by driver") == 1
