"""Programs whose containers load, and which fail all the same."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from harness import KERNEL, ROOT, SOURCES, compiled, defines, double, nvcc, program, run, tool

from shipped import fatbin, library, saved

ABSENT = ROOT / "test-projects/absent"
SIDES_DISAGREE = (ABSENT / "sides_disagree.cu").read_text()
SOLVE = KERNEL.replace("NAME", "solve")


def codes(result):
    return [finding["code"] for file in result.json["files"] for finding in file["findings"]]


def verify(tmp_path, binary, gpus=(("A100", 80, ""),), **keys):
    """The post-build check of a binary that no plan built."""
    plan = {
        "schema": 1,
        "target": "app",
        "binary": str(binary),
        "is_planned": False,
        "gpus": [{"name": name, "sm": sm, "driver": driver} for name, sm, driver in gpus],
        "parts": [],
    }
    return tool("verify", "--plan", saved(tmp_path, json.dumps(plan | keys).encode(), "plan.json"))


def linked(tmp_path, *inputs, name="libuser.so"):
    run("c++", "-shared", "-Wl,--no-as-needed", *inputs, f"-Wl,-soname={name}", "-o", tmp_path / name).expect(0)
    return tmp_path / name


def pic_object(names="sm_80 compute_80", source=SOLVE, **options):
    return compiled(names, "-c", "-Xcompiler=-fPIC", source=source, name="k.o", **options)


def toolkit_file(version, pattern):
    return next(nvcc(version).resolve().parents[1].rglob(pattern), None) or pytest.skip(f"no {pattern} in {version}")


def test_kernels_and_variables_that_are_not_there(project):
    built = project(ABSENT)
    built.make().expect(0)
    with (ABSENT / "expected.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert len(rows) == 5
    for row in rows:
        broken, sound = (built.binary / f"{row['program']}_{twin}" for twin in ("broken", "sound"))
        found = tool("check", broken, "--gpu", "H100", "--json")
        assert codes(found) == [row["code"]] and row["named"] in found.text
        assert codes(tool("check", sound, "--gpu", "H100", "--json").expect(0)) == []
        tool("load", broken, env=double()).expect(1, row["named"], absent="bug in CudaPortable")
        tool("load", sound, env=double()).expect(0)
    missing = built.binary / "guarded_launch_broken"
    tool("load", missing, env=double()).expect(1, "the driver gave error 500").raises("kernel-missing")
    tool("check", missing, "--gpu", "H100", "--ignore", "kernel-missing").expect(0, absent="warning")


@pytest.mark.parametrize("twin, expected", [("BROKEN", ["kernel-never-built"]), ("SOUND", [])])
def test_a_launch_of_nothing_shows_in_optimised_and_stripped_code(tmp_path, twin, expected):
    optimised = compiled(
        "sm_80", "-O2", "-c", "-Xcompiler=-fPIC", f"-I{ABSENT}", f"-D{twin}", source=SIDES_DISAGREE, toolkit="12.9"
    )
    for path in (optimised, linked(tmp_path, shutil.copy(optimised, tmp_path / "k.o"), "-s")):
        assert codes(tool("check", path, "--gpu", "A100", "--json")) == expected
    if expected:
        tool("check", optimised, "--gpu", "A100").raises("kernel-never-built")


def test_separable_code_that_calls_a_function_with_no_image(tmp_path):
    def separable(names, source, name):
        return shutil.copy(compiled(names, "-dc", source=source), tmp_path / name)

    caller = separable(
        "sm_80 compute_80", "__device__ int half(int); __global__ void k(int* x) { *x = half(*x); }", "a.o"
    )
    callee = separable("sm_80", "__device__ int half(int x) { return x / 2; } int main() {}", "b.o")
    run(nvcc(), "-gencode=arch=compute_80,code=sm_80", caller, callee, "-o", tmp_path / "app").expect(0)
    tool("check", tmp_path / "app", "--gpu", "H100").expect(1, "half").raises("device-symbol-unresolved")
    tool("check", tmp_path / "app", "--gpu", "A100").expect(0)


def test_a_device_link_that_kept_no_kernel(tmp_path):
    source = "__global__ void k() {} int main() { k<<<1, 1>>>(); }"
    separable = shutil.copy(compiled("sm_90", "-dc", source=source), tmp_path / "k.o")
    run(nvcc(), "-gencode=arch=compute_80,code=sm_80", separable, "-o", tmp_path / "app").expect(0)
    tool("check", tmp_path / "app", "--gpu", "A100").expect(1, "error 500").raises("device-link-empty")


def test_a_compat_package_that_may_not_help():
    path = compiled("sm_80")
    tool("check", path, "--gpu", "A100@545", "--forward-compat", "13.0").expect(1).raises("compat-unconfirmed")
    tool("check", path, "--gpu", "A100@535.104.05", "--forward-compat", "13.0").expect(0)


COMPLAINTS = """#include <cassert>
#include <cstdio>
extern "C" {
__global__ void prints(int*) { printf("unsupported"); }
__global__ void traps() { __trap(); }
__global__ void asserts(int*) { assert(0); }
__global__ void one_thread_complains(int*) { if (threadIdx.x == 0) printf("%s", __FILE__); __trap(); }
__global__ void says_hello() { printf("hello from %d", threadIdx.x); }
__global__ void prints_its_argument(int value) { printf("%d", value); }
__global__ void checks_its_argument(int value) { assert(value > 0); }
__global__ void prints_and_works(int* out) { printf("slow path"); *out = 1; }
}"""


@pytest.mark.parametrize("name, gpu", [("sm_75", "T4"), ("sm_90", "H100"), ("sm_120", "12.0"), ("compute_80", "A100")])
def test_kernels_that_only_complain(name, gpu):
    path = compiled(name, "-fatbin", source=COMPLAINTS)
    findings = tool("check", path, "--gpu", gpu, "--hollow", "--json").expect(0).json["files"][0]["findings"]
    assert {each["kernels"][0] for each in findings} == {"prints", "traps", "asserts", "one_thread_complains"}


def test_a_library_that_cmake_cannot_see_is_held_to_the_gpus(project):
    built = project("whole_program/linked")
    built.make("-DLIBRARY_ARCHITECTURES=90").expect(None, "app will not run on T4", "libsolver.so holds only sm_90")
    built.make(*defines(VERIFY="IGNORE libsolver")).expect(0)
    built.make("-DLIBRARY_ARCHITECTURES=75", "-DVERIFY=").expect(0, absent="warning")


def test_a_library_that_this_machine_lacks_or_that_is_for_another_is_no_alarm(tmp_path):
    theirs = linked(tmp_path, pic_object("sm_90"), name="libtheirs.so")
    user = linked(tmp_path, pic_object(), theirs, f"-Wl,-rpath={tmp_path}/lib")
    verify(tmp_path, user).expect(0, "Not judged.*libtheirs.so", absent="warning").raises("library-not-found")
    (tmp_path / "root" / str(tmp_path)[1:] / "lib").mkdir(parents=True)
    verify(tmp_path, user, cross_compiling=True, sysroot=str(tmp_path / "root")).expect(0)
    shutil.copy(theirs, tmp_path / "root" / str(tmp_path)[1:] / "lib")
    verify(tmp_path, user, cross_compiling=True, sysroot=str(tmp_path / "root")).expect(1, "libtheirs.so holds")


def test_cudnn_is_judged_by_the_libraries_that_it_opens(tmp_path):
    linked(tmp_path, pic_object("sm_75 sm_80"), name="libcudnn_ops.so.9")
    cudnn = linked(tmp_path, "-x", "c++", "/dev/null", name="libcudnn.so.9")
    own = pic_object("sm_70 sm_80 compute_80", toolkit="12.9")
    user = linked(tmp_path, own, cudnn, "-Wl,-rpath=$ORIGIN")
    verify(tmp_path, user).expect(0, absent="warning")
    verify(tmp_path, user, [("V100", 70, "")]).expect(1, "will not run on V100", "libcudnn_ops.so.9")
    # A framework may call it only on the GPUs that it serves.
    indirect = linked(tmp_path, own, user, "-Wl,-rpath=$ORIGIN", name="libouter.so")
    verify(tmp_path, indirect, [("V100", 70, "")]).expect(0, "warning: app loads libcudnn_ops").raises(
        "library-partly-unusable"
    )
    verify(tmp_path, indirect, [("V100", 70, "")], ignore=["library-partly-unusable"]).expect(0, absent="warning")


@pytest.mark.parametrize(
    "run_path, folders, library_path",
    [
        ("$ORIGIN/lib", ["lib", "lib/glibc-hwcaps/x86-64-v2"], ""),
        ("$ORIGIN/$LIB", ["lib", "lib64", "lib/x86_64-linux-gnu"], ""),
        ("/nowhere/..$ORIGIN/a:/${ORIGIN}/b", ["a", "b"], ""),
        ("$ORIGIN/none::$ORIGIN/lib", ["lib", "cwd"], ""),
        ("$ORIGIN/lib", ["lib", "cwd"], "/none:"),
        ("$ORIGIN/lib", ["lib", "other"], "$ORIGIN/other"),
    ],
)
@pytest.mark.parametrize("tags", ["--enable-new-dtags", "--disable-new-dtags"])
def test_libraries_are_found_as_the_loader_finds_them(tmp_path, run_path, folders, library_path, tags):
    for folder in [*folders, "cwd"]:
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    for folder in folders:
        shutil.copy(library("sm_80", "solve", "-Xlinker=-soname=lib.so"), tmp_path / folder)
    source = saved(tmp_path, b"int main() {}", "main.cpp")
    link = ["-Wl,--no-as-needed,--allow-shlib-undefined", tmp_path / folders[0] / "lib.so"]
    run("c++", source, *link, f"-Wl,{tags},-rpath={run_path}", "-o", tmp_path / "app").expect(0)
    options = {"env": {"LD_LIBRARY_PATH": library_path}, "cwd": tmp_path / "cwd"}
    line = next(line for line in run("ldd", tmp_path / "app", **options).stdout.splitlines() if "lib.so" in line)
    loaded = tmp_path / "cwd" / line.split("=>")[-1].split()[0]
    (tmp_path / "cwd/link").symlink_to(tmp_path / "app")
    for path in (tmp_path / "app", tmp_path / "cwd/link"):
        files = tool("check", path, "--deps", "--gpu", "A100", "--json", **options).expect(0).json["files"]
        assert [Path(file["path"]).resolve() for file in files] == [loaded.resolve()]


def test_files_without_section_headers_are_followed_and_judged(tmp_path):
    theirs = linked(tmp_path, pic_object("sm_90"), name="libtheirs.so")
    user = linked(tmp_path, pic_object(), theirs, "-Wl,-rpath=$ORIGIN")
    for path in (theirs, user):
        content = bytearray(path.read_bytes())
        content[0x28:0x30], content[0x3C:0x40] = bytes(8), bytes(4)
        path.write_bytes(content)
    assert "libtheirs.so =>" in run("ldd", user).stdout
    tool("check", user, "--deps", "--gpu", "A100").expect(1, "libtheirs.so will not run")
    tool("check", user, "--deps", "--gpu", "H100").expect(0)


def test_imports_of_the_driver(tmp_path):
    def user(declaration):
        source = saved(tmp_path, f"{declaration}\nint use() {{ return cuGreenCtxDestroy(); }}".encode(), "use.cpp")
        return linked(tmp_path, "-fPIC", source, pic_object(toolkit="12.9"), toolkit_file("13.0", "stubs/libcuda.so"))

    strong = user('extern "C" int cuGreenCtxDestroy();')
    tool("check", strong, "--gpu", "A100@535.104.05").expect(1, "cuGreenCtxDestroy", "needs driver 550.54.14").raises(
        "driver-function-too-new"
    )
    tool("check", strong, "--gpu", "A100@550.54.14").expect(0)
    tool("inspect", strong).expect(0, "550.54.14 for cubins")
    verify(tmp_path, strong, [("A100", 80, "535.104.05")]).expect(1, "cuGreenCtxDestroy")
    weak = user('extern "C" __attribute__((weak)) int cuGreenCtxDestroy();')
    tool("check", weak, "--gpu", "A100@535.104.05").expect(0)


def test_imports_of_the_driver_on_windows(tmp_path):
    code = saved(tmp_path, fatbin("sm_80", toolkit="12.9"))
    text = f'.text\ncallq *__imp_cuGreenCtxDestroy(%rip)\n.section .nv_fatbin,"dr"\n.incbin "{code}"\n'
    source = saved(tmp_path, text.encode(), "w.s")
    run(program("clang++"), "--target=x86_64-pc-windows-msvc", "-c", source, "-o", tmp_path / "w.obj").expect(0)
    saved(tmp_path, b"LIBRARY nvcuda.dll\nEXPORTS\ncuGreenCtxDestroy\n", "driver.def")
    run(program("lld-link"), "/machine:x64", "/def:driver.def", "/out:cuda.lib", cwd=tmp_path).expect(0)
    run("lld-link", "/dll", "/noentry", "w.obj", "cuda.lib", "/out:w.dll", cwd=tmp_path).expect(0)
    tool("check", tmp_path / "w.dll", "--gpu", "A100@537.13").expect(1, "cuGreenCtxDestroy", "551.61")
    tool("check", tmp_path / "w.dll", "--gpu", "A100@551.61").expect(0)


def test_a_call_of_the_static_runtime_is_seen_in_the_objects(tmp_path):
    source = SOURCES["main.cu"] + "int device() { int found; return cudaStreamGetDevice(0, &found); }"
    own = pic_object(source=source, toolkit="12.9")
    app = compiled("sm_80 compute_80", source=None, toolkit="12.9", inputs=[own])
    parts = [{"name": "app", "owner": "target", "files": [str(own)]}]
    verify(tmp_path, app, [("A100", 80, "550")], parts=parts).expect(0, "error 36", "cudaStreamGetDevice").raises(
        "runtime-call-too-new"
    )
    verify(tmp_path, app, [("A100", 80, "570")], parts=parts).expect(0, absent="warning")


def test_toolkit_libraries_that_do_not_fit(tmp_path):
    runtime = {version: toolkit_file(version, "libcudart.so.1[23]") for version in ("12.0", "12.9", "13.0")}

    def check(path, version):
        return tool("check", path, "--deps", "--gpu", "A100@580", env={"LD_LIBRARY_PATH": runtime[version].parent})

    source = SOLVE + "int device() { int found; return cudaStreamGetDevice(0, &found); }"
    user = linked(tmp_path, pic_object(source=source, toolkit="12.9"), runtime["12.9"])
    check(user, "12.0").expect(1, r"libcudart.so.12 lacks cudaStreamGetDevice").raises("library-symbol-missing")
    check(user, "12.9").expect(0, absent="warning")
    check(linked(tmp_path, pic_object(), runtime["12.9"], name="libnewer.so"), "12.9").expect(
        1, "built with CUDA 13"
    ).raises("runtime-of-other-major")
    older = linked(tmp_path, pic_object(toolkit="12.9"), runtime["13.0"], name="libolder.so")
    check(older, "13.0").expect(0, "warning: .* mixes CUDA major")
    both = linked(
        tmp_path, pic_object(), runtime["13.0"], user, f"-Wl,-rpath=$ORIGIN:{runtime['13.0'].parent}", name="b"
    )
    check(both, "12.9").expect(0, "both libcudart.so.12 and libcudart.so.13").raises("two-cuda-majors")


def test_a_run_path_that_leads_to_the_stub(tmp_path):
    (tmp_path / "stubs").mkdir()
    shutil.copy(toolkit_file("13.0", "stubs/libcuda.so"), tmp_path / "stubs")
    user = linked(tmp_path, pic_object(), "-Wl,-rpath=$ORIGIN/stubs")
    tool("check", user, "--deps", "--gpu", "A100").expect(0)
    (tmp_path / "stubs/libcuda.so.1").symlink_to("libcuda.so")
    tool("check", user, "--deps", "--gpu", "A100").expect(1, "error 34").raises("stub-driver")
    tool("doctor", user, "--kernel-info", tmp_path, env=double()).expect(0, absent="error 34")
    verify(tmp_path, user).expect(0, "warning: app gets error 34")


def test_concatenated_images():
    path = compiled("sm_80 sm_90a", "-fatbin", "--concat", toolkit="13.5")
    tool("inspect", "--kernels", path).expect(0, "sm_80", "sm_90a", r"own\(int\*\)")
    rows = tool("check", path, "--gpu", "A100@580,A100@595,A100@615,B200@615", "--json").json["files"][0]["gpus"]
    assert [row["verdict"] for row in rows] == ["fail", "unknown", "cubin", "fail"]
    tool("check", path, "--gpu", "A100@580").raises("concat-too-new")


@pytest.mark.parametrize("toolkit", ["12.9", "13.0"])
@pytest.mark.parametrize("name, code", [("sm_100a", 1), ("sm_100", 0)])
def test_an_a_cubin_without_its_note_or_its_flag(tmp_path, toolkit, name, code):
    cubin = compiled(name, "-cubin", toolkit=toolkit).read_bytes().replace(b"-arch sm_100", b" " * 12)
    tool("check", saved(tmp_path, cubin), "--gpu", "B300").expect(code)
    if toolkit == "13.0":
        # As Tile code leaves it: the entry's flags say nothing of the suffix.
        container = bytearray(fatbin(name))
        container[16 + 0x2A] &= ~0x10
        tool("check", saved(tmp_path, container), "--gpu", "B300").expect(code)
