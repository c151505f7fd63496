"""cuda_portable_project in projects that are shaped like real ones."""

import os
import re
import shutil

import pytest
from harness import KERNEL, ROOT, compiled, defines, double, images, nvcc, run, single_file

from shipped import library

OLDEST_CMAKE = ROOT / ".deps/oldest-cmake/bin/cmake"
SOUND = "sm_75 sm_90 compute_75 compute_90"


def other_object(names):
    return compiled(names, "-c", source=KERNEL.replace("NAME", "other"), name="other.o")


def test_a_cpp_program_is_checked_and_takes_the_projects_gpus(project, tmp_path):
    build = project("projects/cpp_main", "-DVERIFY=ON")
    build.make().expect(0, absent="warning")
    assert images(build.binary / "libown.a") == set(SOUND.split())
    assert {"app.load", "app.run", "app.run_as_90"} <= set(build.tests())
    run("cmake", "--install", build.binary, "--prefix", tmp_path / "stage").expect(0)
    installed = run("ctest", "--test-dir", tmp_path / "stage/tests", "--show-only=json-v1").json["tests"]
    assert next(test for test in installed if test["name"] == "app.run")["command"][-1] == "./my app"

    build.make("-DVERIFY=OFF", f"-DOTHER={other_object(SOUND)}").expect(0, absent="warning")
    assert not any(name.startswith("app.") for name in build.tests())
    build.make(f"-DOTHER={other_object('sm_80')}").expect(None, "app will not run on T4", "other.o")


def test_what_a_librarys_check_accepted_stays_accepted(project):
    build = project("projects/cpp_main", f"-DOWN_OBJECT={other_object('sm_80')}")
    build.make("-DOWN_CHECK=IGNORE;other").expect(0, absent="warning")
    build.make("-DOWN_CHECK=WARN_ONLY").expect(0, "warning: own will not run", absent="app will not run")


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_a_library_behind_another_is_replaced(project, tmp_path, generator):
    folder = tmp_path / "their libraries"
    folder.mkdir()
    deep = folder / "libdeep.so"
    shutil.copy(library(SOUND, "deep", name="libdeep.so"), deep)
    link = ["-Wl,--no-as-needed,--allow-shlib-undefined", f"-L{folder}", "-ldeep", f"-Wl,-rpath,{folder}"]
    run("g++", "-shared", "-x", "c++", "/dev/null", "-o", folder / "libmid.so", *link).expect(0)
    build = project("projects/cpp_main", f"-DOTHER={folder / 'libmid.so'}", generator=generator)
    build.make().expect(0)
    build.build().expect(0, absent="Looking for replaced")
    for names, code in (("sm_80", None), ("sm_80", None), (SOUND, 0)):
        if images(deep) != set(names.split()):
            shutil.copy(library(names, "deep", name="libdeep.so"), deep)
            os.utime(deep)
        build.build().expect(code, *([] if code == 0 else ["libdeep.so"]), absent="Linking")


def test_the_drivers_library_is_not_judged(project, tmp_path):
    flags = ["-shared", "-Xcompiler=-fPIC", "-Xlinker=-soname=libcuda.so.1"]
    driver = shutil.copy(compiled("sm_80", *flags, source=KERNEL), tmp_path / "libcuda.so.1")
    project("projects/cpp_main", f"-DOTHER={driver}").make().expect(0, absent="warning")


def test_findcuda_is_checked_and_named(project):
    options = [f"-DCUDA_TOOLKIT_ROOT_DIR={nvcc().parents[1]}", "-Wno-dev"]
    build = project("projects/find_cuda", *options, toolkit=None, fresh=True)
    build.configure("-DGPUS=A100").expect(0, "not planned, since FindCUDA .*: app")
    build.build().expect(0, "warning: app has code without plain PTX")
    build.configure("-DGPUS=A100;T4").expect(0)
    build.build().expect(None, "app will not run on T4")


def test_files_that_a_program_loads_are_named_until_they_are_checked(project):
    build = project("projects/loader")
    build.configure().expect(0, r"not planned or checked: any fatbin.* loaded by app\. FILES")
    build.configure("-DVERIFY=ON").expect(0, absent="not planned")
    build.build().expect(None, "will not run on T4", "kernels.fatbin")


BOTH = "ARCHITECTURES_FROM P_ARCHS CAPABILITIES_VARIABLE P_ARCHS"


@pytest.mark.parametrize(
    "call, options, told, built",
    [
        (BOTH, [], "75;90", "75;90"),
        (BOTH, ["-DP_ARCHS=L4;8.6"], "86;89", "86-real;89"),
        (BOTH, ["-DP_ARCHS=86", "-DCUDA_PORTABLE_GPUS=A100"], "80", "80"),
        (BOTH, ["-DP_ARCHS=100;90a-real"], "90;100", "90a-real;100"),
        (BOTH, ["-DCUDA_COMES_LATER=ON"], "75;90", "75;90"),
        ("", [], "", "75;90"),
    ],
)
def test_the_projects_own_option(project, call, options, told, built):
    build = project("projects/own_option", *defines(CALL=call), *options)
    build.configure("-Werror=dev").expect(0, f"told <{told}>", absent="replaced|Warning")
    assert (build.binary / "built").read_text() == built


def test_the_own_option_comes_before_cmakes(project):
    build = project("projects/own_option", *defines(CALL=BOTH), "-DP_ARCHS=86", "-DCMAKE_CUDA_ARCHITECTURES=80")
    build.configure().expect(0, "told <86>", "GPUs from P_ARCHS")


def test_cmakes_own_variable_can_be_told(project):
    call = defines(CALL="CAPABILITIES_VARIABLE CMAKE_CUDA_ARCHITECTURES")
    build = project("projects/own_option", *call, "-DCUDA_COMES_LATER=ON", fresh=True)
    for _ in range(2):
        build.configure().expect(0, "CMake's list <75;90>", "GPUs from cuda_portable_project", absent="replaced")


def test_a_replaced_list_is_named_once(project):
    build = project("projects/own_option", "-DP_ARCHS=120")
    text = (
        build.configure().expect(0, "replaced CUDA_ARCHITECTURES '120' of late, app0, .* and 3 more with '75;90'").text
    )
    assert text.count("replaced CUDA") == 1
    assert (build.binary / "built").read_text() == "75;90"


def test_capabilities_that_only_the_compiler_knows(project):
    build = project("projects/own_option", *defines(CALL=BOTH), "-DCUDA_COMES_LATER=ON", "-DP_ARCHS=all-major")
    build.configure("-DWITHOUT_CUDA=ON").expect(0, "told <>")
    build.configure("-DWITHOUT_CUDA=OFF").expect(1, "after CUDA is enabled")


def test_the_own_option_is_guarded(project):
    build = project("projects/own_option", *defines(CALL=BOTH), "-DP_ARCHS=native")
    build.configure(env=double()).expect(1, "P_ARCHS asks for native")


def test_subprojects(project):
    build = project("projects/nested")
    build.configure().expect(0, r"project\(\) of its own: inner\. SUBPROJECTS")
    assert (build.binary / "built").read_text() == "86 86"
    build.configure("-DCALL=SUBPROJECTS").expect(0, "replaced CUDA_ARCHITECTURES '86' of inner ", absent="SUBPROJECTS")
    assert (build.binary / "built").read_text() == "80 86"
    assert [path.name for path in build.binary.glob("CudaPortable/*.json")] == ["inner.plan.json"]


@pytest.mark.parametrize("way", ["find", "single file", ROOT])
def test_an_old_cmake_builds_without_us(project, way):
    way = single_file() if way == "single file" else way
    build = project("projects/old_cmake", f"-DWAY={way}", toolkit=None, cmake=OLDEST_CMAKE, fresh=True)
    text = build.configure("-DPLAN=GPUS;T4").expect(0, "told <70>").text
    assert len(re.findall("CudaPortable: nothing is planned or checked.* this is 3.18", text)) == 1
    build.build().expect(0)
    build.configure("-DPLAN=SOURCES;a.cu;MINIMUM;8.0").expect(1, r"\(SOURCES\) needs CMake 3.25")
    build.configure("-DPLAN=", "-DCUDA_PORTABLE_REQUIRE_TOOL=ON").expect(1, "REQUIRE_TOOL needs CMake 3.25")
