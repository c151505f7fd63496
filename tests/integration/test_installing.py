"""What people install: code that is compiled at run time, and what to install instead."""

import sys

import pytest
from harness import compiled, not_on_windows, run, tool
from reports import report

from shipped import CORE, answers, assembled, fatbin, kernel, library, listed, saved, wheel, written, zipped

needs_posix = not_on_windows("Wine has no pip")
TRITON = b"import triton\n@triton.jit\ndef kernel(): pass\n"


def banner(tmp_path, release):
    return assembled(
        tmp_path, [(".rodata", f"Cuda compilation tools, release {release}, V{release}.1\0".encode())]
    ).read_bytes()


def environment(tmp_path, **packages):
    for name, members in packages.items():
        written(tmp_path / "env/lib/python3.12/site-packages", listed(name, members))
    return tmp_path / "env"


def calling(tmp_path, *functions):
    text = (
        "".join(f"void {name}(void);" for name in functions)
        + "void use(void) {"
        + "".join(f"{name}();" for name in functions)
        + "}"
    )
    source, nvrtc = saved(tmp_path, text.encode(), "use.c"), assembled(tmp_path, [], "libnvrtc.so.12")
    run("cc", "-shared", "-fPIC", source, "-Wl,--no-as-needed", nvrtc, "-o", tmp_path / "use.so").expect(0)
    return (tmp_path / "use.so").read_bytes()


@pytest.mark.parametrize(
    "functions, expected", [(["nvrtcGetPTX"], "no yes"), (["nvrtcGetPTX", "nvrtcGetCUBIN"], "yes yes")]
)
def test_ptx_from_nvrtc_needs_a_driver_as_new_as_nvrtc(tmp_path, functions, expected):
    path = environment(
        tmp_path, app={"app/use.so": calling(tmp_path, *functions)}, nvrtc={"libnvrtc.so.12": banner(tmp_path, "12.9")}
    )
    assert answers(path, "A100@550,A100@580") == expected


@pytest.mark.parametrize(
    "other, expected", [({}, "no yes"), ({"app/link.py": b"from cuda.bindings import nvjitlink"}, "yes yes")]
)
def test_ptx_from_libnvvm_likewise(tmp_path, other, expected):
    path = environment(
        tmp_path,
        app={"app/nvvm.py": b"nvvmGetCompiledResult"} | other,
        nvvm={"libnvvm.so.4": banner(tmp_path, "12.9")},
        linker={"libnvJitLink.so.12": banner(tmp_path, "12.9")},
    )
    assert answers(path, "A100@550,A100@580") == expected


def test_general_code_that_is_kept_as_data_counts(tmp_path):
    as_data = fatbin("sm_80 sm_90 compute_90", "relu", toolkit="12.9")
    both = assembled(
        tmp_path,
        [(".nv_fatbin", compiled("sm_80 sm_120", "-fatbin", toolkit="12.9").read_bytes()), (".rodata", as_data)],
    )
    assert answers(wheel(tmp_path, {"p/ops.so": both.read_bytes()}), "RTX5090@570,RTX5090@580,A100@570") == "no yes yes"


@pytest.mark.parametrize(
    "present, expected", [("libcublas.so.13", "no"), ("libcublas.so.12", "yes"), ("libother.so.1", "yes")]
)
def test_a_library_that_is_there_only_in_another_major_version(tmp_path, module, present, expected):
    app = module(CORE, needs=["libcublas.so.12"])
    path = environment(tmp_path, app={"app/ops.so": app}, blas={present: module(CORE, soname=present)})
    assert answers(path, "H100") == expected
    if expected == "no":
        tool("supports", path, "--gpu", "H100").expect(1, "libcublas.so.12.*libcublas.so.13")


@pytest.mark.parametrize(
    "members", [{"p/k.py": TRITON}, {"p/k.cu": b"__global__ void k() {}"}, {"p/libdevice.10.bc": b"BC"}]
)
def test_source_is_unknown_alone_and_judged_by_the_compilers_beside_it(tmp_path, members):
    path = wheel(tmp_path, members)
    tool("supports", path, "--gpu", "K80").expect(1, "run --as").raises("compiled-at-run-time")
    (row,) = report("supports", path, "--gpu", "H100")["gpus"]
    assert (row["supported"], row["packages"][0]["gpu_code"]) == ("unknown", "source")
    both = environment(tmp_path, pkg=members, triton={"triton/backends/nvidia/bin/ptxas": banner(tmp_path, "12.8")})
    assert answers(both, "K80,H100") == ("no yes" if "p/k.py" in members else "no unknown")


def test_a_few_stored_images_do_not_decide_for_source(tmp_path):
    stray = {"p/stray.ptx": compiled("compute_90", "-ptx").read_bytes()}
    sources = {f"p/{index}.cu": b"" for index in range(3)}
    assert answers(wheel(tmp_path, stray), "A100") == "no"
    assert answers(wheel(tmp_path, stray | sources), "A100") == "unknown"


@pytest.mark.parametrize("replacement, expected", [("gemm_sm90", "limited"), ("unrelated", "no")])
def test_a_family_that_is_replaced_on_the_gpu_that_it_skips(tmp_path, replacement, expected):
    def fatbin(names, source):
        return ".nv_fatbin", compiled(names, "-fatbin", source=source).read_bytes()

    old = fatbin(
        "sm_80 sm_120", "struct Sm80; template <class> __global__ void gemm() {} template __global__ void gemm<Sm80>();"
    )
    parts = [kernel("sm_80 sm_90 sm_120", "core"), old, fatbin("sm_90", f"__global__ void {replacement}() {{}}")]
    assert answers(wheel(tmp_path, {"p/ops.so": assembled(tmp_path, parts).read_bytes()}), "H100") == expected


def test_kernels_that_name_an_older_gpu_are_no_hole(tmp_path, module):
    assert answers(wheel(tmp_path, {"p/ops.so": module(CORE, "sm_80: convert_sm80")}), "H100") == "limited"
    assert answers(wheel(tmp_path, {"p/ops.so": module(CORE, "sm_80: convert")}), "H100") == "no"


def test_a_static_library_of_nvidias_neither_condemns_nor_saves_a_package(tmp_path, module):
    own = [f"sm_80 sm_90: {name}" for name in ("blur", "crop", "flip", "warp")]
    linked = ["sm_75 sm_80: cublasProbe", "sm_75 sm_80 sm_90: jacobi"]
    assert answers(wheel(tmp_path, {"p/ops.so": module(*own, *linked)}), "T4,A100,H100") == "no yes limited"


def test_a_stray_image_in_data_is_not_general_code(tmp_path):
    both = assembled(tmp_path, [kernel("sm_80 sm_90", "core"), (".rodata", fatbin("sm_75"))])
    assert answers(wheel(tmp_path, {"p/ops.so": both.read_bytes()}), "T4,A100") == "no yes"


def test_rows_that_differ_by_their_drivers_keep_them(tmp_path):
    path = wheel(tmp_path, {"p/ops.so": library("sm_90").read_bytes()}, requires=["torch"])
    tool("supports", path, "--gpu", "H100@580,H100@590").expect(0, "own code.*580.*590", "--resolve", absent="Runs on")


def test_each_package_has_a_row(tmp_path):
    wheels = [
        wheel(tmp_path, {f"{name}/ops.so": library(images).read_bytes()}, name)
        for name, images in (("one", "sm_80"), ("two", "sm_90"))
    ]
    tool("supports", *wheels, "--gpu", "A100,H100", "--each").expect(1, r"one.* yes +no", r"two.* no +yes")
    tool("supports", *wheels, "--gpu", "A100,H100", "--each", "--format", "markdown").expect(
        1, r"\| one.* \| yes \| no \|"
    )


@pytest.mark.parametrize("command", ["check", "supports"])
def test_a_wheel_that_was_built_for_the_cpu(tmp_path, command):
    house = tmp_path / "wheelhouse"
    house.mkdir()
    wheel(house, {"good/ops.so": library("sm_90").read_bytes()}, "good")
    tool(command, house, "--gpu", "H100", "--require-gpu-code").expect(0)
    wheel(house, {"cpu/ops.so": assembled(tmp_path, []).read_bytes()}, "cpu")
    tool(command, house, "--gpu", "H100").expect(0)
    tool(command, house, "--gpu", "H100", "--require-gpu-code").expect(1, "cpu").raises("no-device-code")


@pytest.fixture
def index(tmp_path):
    """pip's settings for a folder of wheels. app 3 dropped the A100, and app 1 lacks the H100."""
    pytest.importorskip("pip")
    (tmp_path / "index").mkdir()

    def publish(name, version, images, *lines):
        info = f"{name}-{version}.dist-info/"
        members = listed(name, {f"{name}/ops.so": library(images).read_bytes()}, version=version) | {
            info + "METADATA": "\n".join(["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *lines]),
            info + "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        }
        saved(tmp_path / "index", zipped(members), f"{name}-{version}-py3-none-any.whl")

    publish("app", "1", "sm_80")
    publish(
        "app",
        "2",
        "sm_80 sm_90",
        "Requires-Dist: core",
        "Provides-Extra: fast",
        'Requires-Dist: hopper; extra == "fast"',
    )
    publish("app", "3", "sm_90")
    publish("core", "1", "sm_80 sm_90")
    publish("hopper", "1", "sm_90")
    return {
        "PIP_NO_INDEX": 1,
        "PIP_FIND_LINKS": tmp_path / "index",
        "CUDA_PORTABLE_PYTHON": sys.executable,
        "XDG_CACHE_HOME": tmp_path / "cache",
    }


@needs_posix
def test_resolving_with_extras_and_remembering(tmp_path, index):
    ask = ["supports", "--gpu", "A100"]
    tool(*ask, "--resolve", "app==2", env=index).expect(0, "Downloading core", absent="hopper")
    needs = saved(tmp_path, b"\xef\xbb\xbf# GPUs\r\napp[fast]==2\r\n", "my needs.txt")
    tool(*ask, "-r", needs, env=index).expect(1, "Downloading hopper", absent="Downloading (core|app)")
    for entry in (tmp_path / "cache/cuda-portable/wheels").iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    tool(*ask, "--resolve", "app==2", env=index).expect(0, "Downloading core")


@needs_posix
def test_finding_the_newest_release_that_runs(index):
    found = report("supports", "--find", "app", "--gpu", "A100,H100", env=index, code=0)
    assert (found["found"], found["requires"]) == ("app==2", ["core==1"])
    assert found["rejected"][0]["release"] == "app 3"
    tool("supports", "--find", "hopper", "--gpu", "T4", env=index).expect(1)


@needs_posix
def test_the_python_module_resolves_and_finds(tmp_path, index, python_module, monkeypatch):
    module = python_module
    for name, value in index.items():
        monkeypatch.setenv(name, str(value))
    assert module.supports(resolve="app==2", gpus="A100")["ok"]
    (row,) = module.supports(requirement_files=saved(tmp_path, b"app[fast]==2", "needs.txt"), gpus="A100")["gpus"]
    assert {each["name"]: each["supported"] for each in row["packages"]} == {
        "app": "yes",
        "core": "yes",
        "hopper": "no",
    }
    assert module.find("app", gpus=["A100", "H100"])["found"] == "app==2"


@needs_posix
def test_resolving_runs_no_code_and_names_what_is_missing(tmp_path, index):
    source = written(tmp_path / "source", {"setup.py": f"open({str(tmp_path / 'ran')!r}, 'w')".encode()})
    tool("supports", "--resolve", source, "--gpu", "T4", env=index).expect(2, "no wheel")
    assert not (tmp_path / "ran").exists()
    tool("supports", "--resolve", "absent", "--gpu", "T4", env=index).expect(2, "absent")
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare").expect(0)
    bare = index | {"CUDA_PORTABLE_PYTHON": tmp_path / "bare/bin/python"}
    tool("supports", "--resolve", "app", "--gpu", "T4", env=bare).expect(2, "needs pip")
