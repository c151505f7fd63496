"""The demo on toolkits, CMake versions and generators, in a path with spaces.

CI runs the corner, and scripts/matrix all.
"""

import itertools
import json
import os
import shutil

import pytest
from harness import NEWEST_CMAKE, ROOT, Project, images, program, run, toolkit_folder

CORNER = [("12.0", "cmake", "Unix Makefiles"), ("13.5", NEWEST_CMAKE, "Ninja Multi-Config")]
TOOLKITS = ["12.0", "12.4", "12.8", "12.9", "13.0", "13.2", "13.5"]
ALL = list(itertools.product(TOOLKITS, ["cmake", NEWEST_CMAKE], ["Ninja", "Ninja Multi-Config", "Unix Makefiles"]))
# CMake 3.25 identifies Clang by compiling for sm_52, which CUDA 13 dropped.
CLANG = [("clang", NEWEST_CMAKE, "Ninja")]
RECENT_GCC = ROOT / ".deps/recent-gcc"


@pytest.mark.parametrize(
    "toolkit, cmake, generator",
    ALL + CLANG if os.environ.get("WHOLE_MATRIX") else CORNER,
    ids=lambda value: str(value)[-22:],
)
def test_the_demo(tmp_path, toolkit, cmake, generator):
    folder = tmp_path / "with spaces"
    for name in ("kernels", "test-projects/demo"):
        shutil.copytree(ROOT / name, folder / name)
    build = Project(
        folder,
        folder / "test-projects/demo",
        toolkit=None if toolkit == "clang" else toolkit,
        cmake=cmake,
        generator=generator,
        fresh=True,
    )
    options = ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON"]
    if toolkit == TOOLKITS[-1]:
        compiler = program(RECENT_GCC / "bin/g++")
        options += [f"-DCMAKE_CXX_COMPILER={compiler}", f"-DCMAKE_CUDA_HOST_COMPILER={compiler}"]
    if toolkit == "clang":
        whole_toolkit = toolkit_folder()
        if not (whole_toolkit / "include/curand_mtgp32_kernel.h").exists():
            pytest.skip("Clang needs a whole toolkit in NVIDIA's layout, cuRAND's headers included")
        options = [
            f"-DCMAKE_CUDA_COMPILER={program('clang++-22')}",
            f"-DCUDAToolkit_ROOT={whole_toolkit}",
            "-DCMAKE_CUDA_ARCHITECTURES=75;80;90",
            "-DCMAKE_CUDA_FLAGS=-Wno-unknown-cuda-version",
        ]
    build.configure(*options).expect(0)
    build.build("--config", "Release", "-j2").expect(0, absent="warning: (demo|kernel|whether)")
    build.test("-C", "Release").expect(0, "demo.fatbin .*Passed", "out of 9")
    binary = build.binary / ("Release/demo" if "Multi" in generator else "demo")
    assert images(binary) == {f"{kind}_{name}" for kind in ("sm", "compute") for name in ("75", "80", "90", "90a")}


def test_the_tool_compiles_with_a_recent_gcc_and_cmake(tmp_path):
    """With today's versions of its libraries too. Making no machine code keeps this short."""
    cmake = program(NEWEST_CMAKE)
    options = [
        f"-DCMAKE_CXX_COMPILER={program(RECENT_GCC / 'bin/g++')}",
        f"-DCMAKE_PREFIX_PATH={RECENT_GCC}",
        "-DCMAKE_BUILD_TYPE=None",
        "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON",
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        "-DCUDA_PORTABLE_UNITY_BATCH_SIZE=90",
    ]
    run(cmake, "-S", ROOT, "-B", tmp_path, "-G", "Ninja", "-Werror=dev", *options).expect(0)
    run(cmake, "--build", tmp_path, "--target", "embedded_files").expect(0)
    steps = json.loads((tmp_path / "compile_commands.json").read_text())
    steps = [step for step in steps if "/cuda_portable_core.dir/" in step["output"] or "/cli.dir/" in step["output"]]
    # A scan for C++ modules, which this pair can do, would take every source out of its unity file.
    assert 2 <= len(steps) < 10
    for step in steps:
        run("sh", "-c", step["command"] + " -fsyntax-only", cwd=step["directory"]).expect(0)
