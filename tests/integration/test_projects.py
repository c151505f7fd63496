"""cuda_portable_project, and who decides among builders, parents and dependencies."""

import json
import re

import pytest
from harness import defines, double, images, tool

NO_GPU = double(CUDA_VISIBLE_DEVICES="")


def planned(build):
    return (build.binary / "images").read_text()


def test_one_call(project):
    build = project("projects/one_call", *defines(CALL="GPUS A100 H100 DRIVER 580.65.06 PTX ALL"))
    build.make().expect(0, absent="warning")
    for name in ("app", "early/libearly.a", "late/liblate.a"):
        assert images(build.binary / name) == {"sm_80", "sm_90", "compute_80", "compute_90"}
    assert images(build.binary / "late/libown.a") == {"sm_89", "compute_89"}
    assert images(build.binary / "other/libother.a") == {"sm_75", "compute_75"}
    drivers = {
        plan["target"]: plan["gpus"][0]["driver"]
        for plan in (json.loads(path.read_text()) for path in build.binary.glob("CudaPortable/*.plan.json"))
    }
    assert drivers == dict.fromkeys(["app", "early", "late", "plain"], "580.65.06") | {"own": "610"}
    tests = set(build.tests())
    assert {"early.fatbin", "late.load", "own.ptxas", "app.run", "app.run_as_80"} <= tests


@pytest.mark.parametrize(
    "call, options, code, message",
    [
        (
            "GPUS T4 A100 MINIMUM 8.0",
            [],
            0,
            r"Warning(.|\n)*p needs compute capability 8.0 .* not built for T4 \(7.5\)",
        ),
        (
            "GPUS A100 MINIMUM 8.0",
            ["-DCUDA_PORTABLE_GPUS=T4"],
            1,
            r"8.0 or newer, but CUDA_PORTABLE_GPUS names only T4",
        ),
        ("GPUS A100 MINIMUM A100", [], 1, "MINIMUM takes a compute capability"),
        ("GPUS A100 DRIVER 535", [], 1, "needs driver 580"),
        ("GPUS A100 DRIVER 12.4", [], 1, "not a driver version"),
        ("GPUS 90a", [], 1, "SOURCES"),
        ("GPU A100", [], 1, "unknown keyword"),
        ("GPUS A100", ["-DAGAIN=ON"], 1, "already called"),
        ("NO_VERIFY", [], 1, "no GPUs are named"),
        ("NO_VERIFY", ["-DCMAKE_CUDA_ARCHITECTURES=86"], 0, "8.6 +sm_86"),
    ],
)
def test_what_the_call_says(project, call, options, code, message):
    project("projects/one_call", *defines(CALL=call), *options).configure().expect(code, message)


def test_no_verify(project):
    build = project("projects/one_call", *defines(CALL="GPUS A100 NO_VERIFY"))
    build.configure().expect(0)
    assert {name.split(".")[0] for name in build.tests()} == {"app"}


@pytest.mark.parametrize(
    "settings, expected",
    [
        ({"LEAF_CALL": "GPUS A100"}, "sm_80 compute_80"),
        ({"LEAF_PLAN": "GPUS A100"}, "sm_80 compute_80"),
        ({"TOP_LIST": "75", "LEAF_CALL": "GPUS A100"}, "sm_75 compute_75"),
        ({"TOP_LIST": "75", "LEAF_PLAN": "GPUS A100"}, "sm_75 sm_80 compute_80"),
        ({"TOP_LIST": "OFF", "LEAF_CALL": "GPUS A100"}, "sm_80 compute_80"),
        ({"TOP_LIST": "80-real 90a-real 90", "LEAF_PLAN": "GPUS A100"}, "sm_80 sm_90 sm_90a compute_90"),
        ({"TOP_CALL": "GPUS L4", "MIDDLE_CALL": "GPUS H100", "LEAF_CALL": "GPUS A100"}, "sm_89 compute_89"),
        ({"TOP_LIST": "86", "MIDDLE_CALL": "GPUS H100", "LEAF_PLAN": "GPUS A100"}, "sm_80 sm_86 compute_86"),
        ({"MIDDLE_CALL": "GPUS H100", "LEAF_PLAN": "GPUS A100"}, "sm_80 sm_90 compute_90"),
        ({"TOP_CALL": "GPUS A100 H100 PTX ALL", "LEAF_CALL": "GPUS T4"}, "sm_80 sm_90 compute_80 compute_90"),
        ({"TOP_CALL": "GPUS A100 DRIVER 580", "LEAF_CALL": "GPUS A100 DRIVER 535"}, "sm_80 compute_80"),
        ({"TOP_LIST": "75", "LEAF_PLAN": "GPUS A100", "CUDA_PORTABLE_GPUS": "H100"}, "sm_90 compute_90"),
        ({"TOP_PROPERTY": "89", "LEAF_CALL": "GPUS A100"}, "sm_89 compute_89"),
    ],
)
def test_who_decides(project, settings, expected):
    build = project("projects/family", *defines(**settings))
    build.configure("-Werror=dev").expect(0, absent="Warning")
    assert planned(build) == expected


def test_a_parents_cache_entry_counts(project):
    build = project("projects/family", "-DLEAF_CALL=GPUS;A100", fresh=True)
    listfile = build.source / "CMakeLists.txt"
    setting = 'set(CMAKE_CUDA_ARCHITECTURES 86 CACHE STRING "CUDA architectures")\n'
    listfile.write_text(listfile.read_text().replace("project(top", setting + "project(top"))
    build.configure().expect(0)
    assert planned(build) == "sm_86 compute_86"


@pytest.mark.parametrize(
    "settings, message, expected",
    [
        ({"TOP_LIST": "90a"}, "puts 90a on a whole target", "sm_90a compute_90"),
        ({"TOP_LIST": "native"}, "asks for native", "sm_80 compute_80"),
        ({"TOP_LIST": "75 86", "LEAF_CALL": "MINIMUM 8.0"}, "leaf needs .* not built for 75", "sm_86 compute_86"),
        ({"LEAF_CALL": "GPUS V100 A100"}, "not built for V100", "sm_80 compute_80"),
    ],
)
def test_a_dependency_only_warns(project, settings, message, expected):
    build = project("projects/family", *defines(**({"LEAF_CALL": "GPUS A100"} | settings)))
    # Some CMake releases refuse the parent's own target for native with no GPU, so the exit code tells nothing.
    text = build.configure(env=NO_GPU).text
    assert re.search(f"Warning(.|\n)*{message}", text) and "CMake Error at" not in text, text
    assert planned(build) == expected


def test_a_dependency_builds_against_its_parents_flags_and_toolkit(project):
    settings = defines(TOP_FLAGS="-gencode=arch=compute_86,code=sm_86", LEAF_CALL="GPUS A100 DRIVER 535")
    build = project("projects/family", *settings)
    build.configure().expect(0, "fights the plan", "needs driver 580")
    build.build().expect(0, "warning: solver will not run", absent="did not ask for")
    assert not build.tests()


def test_a_parents_gpus_are_served(project):
    build = project("projects/family", *defines(TOP_LIST="75", LEAF_PLAN="GPUS A100 H100"))
    build.make().expect(0)
    tool("check", build.binary / "app", "--gpu", "T4", "--require-cubin").expect(0)


@pytest.mark.parametrize(
    "options, code, expected",
    [
        (["-DCMAKE_CUDA_ARCHITECTURES=80-real;90a-real;90"], 0, "<sm_80 sm_90 sm_90a compute_90>"),
        (["-DCMAKE_CUDA_ARCHITECTURES=90a-real;100-virtual"], 0, "<sm_90a compute_100>"),
        (["-DCUDA_PORTABLE_GPUS=90a;B200"], 0, "<sm_90a sm_100 compute_100>"),
        (["-DCMAKE_CUDA_ARCHITECTURES=90a-real;90", "-DCUDA_PORTABLE_GPUS=L4"], 0, "<sm_89 compute_89>"),
        (["-DCMAKE_CUDA_ARCHITECTURES=90a", "-DCUDA_PORTABLE_ALLOW_ARCH_SPECIFIC=ON"], 0, "<sm_90a compute_90>"),
        (["-DCMAKE_CUDA_ARCHITECTURES=80;90a"], 1, "highest capability has no plain PTX"),
        (["-DCMAKE_CUDA_ARCHITECTURES=90a-real;100-real"], 1, "highest capability has no plain PTX"),
    ],
)
def test_a_packagers_list(project, options, code, expected):
    project("planning/plan", "-DPLAN=GPUS;A100", *options).configure().expect(code, expected)


@pytest.mark.parametrize(
    "given, call, expected",
    [
        ("RAPIDS", "GPUS T4", "sm_80 sm_90a compute_90"),
        ("NATIVE", "GPUS T4", "sm_80 sm_90a compute_90"),
        (None, "GPUS T4", "sm_75 compute_75"),
        (None, "NO_VERIFY", "sm_80 sm_90a compute_90"),
    ],
)
def test_beside_rapids_cmake(project, given, call, expected):
    options = [f"-DCMAKE_CUDA_ARCHITECTURES={given}"] if given else []
    build = project("projects/like_rapids", *defines(RESOLVED="80-real 90a-real", CALL=call), *options)
    build.configure().expect(0, absent="Warning")
    assert planned(build) == expected


@pytest.mark.parametrize("kind", ["SHARED", "STATIC"])
def test_a_library_of_one_configuration(project, kind):
    build = project("projects/one_configuration", f"-DKIND={kind}", generator="Ninja Multi-Config")
    build.configure().expect(0, "Installed::aids was built for H100")
    build.build("--config", "Release", "--target", "app").expect(0, absent="warning")
    build.build("--config", "Debug").expect(None, "app will not run on A100", "libaids")
