"""Follows docs/tutorial.md: makes its edits, runs its commands, and compares what they print with the page."""

import os
import re
import shutil

from harness import ROOT, TOOL, Project, nvcc, run


def edit(folder, block):
    heading, *lines = block.splitlines(keepends=True)
    path = folder / heading.split()[1]
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    text = path.read_text()
    assert text.count(old) == 1, f"{path.name} must hold this once:\n{old}"
    path.write_text(text.replace(old, new))


def pattern_of(shown):
    """A line that is or ends in `...` stands for any further lines, and a test may take any time."""
    pattern = ""
    for line in shown.splitlines():
        if line.endswith("..."):
            pattern += re.escape(line.removesuffix("...")) + r"(?:.*\n)*?"
        else:
            pattern += re.sub(r"(\\ )+\d+\\\.\d+\\ sec$", " +[0-9.]+ sec", re.escape(line)) + r"\n"
    return pattern


def move_kernels_to_a_library(folder):
    """Lays the project out as most are, so that the target `heat` compiles no CUDA itself."""
    listfile = folder / "CMakeLists.txt"
    listfile.write_text(
        listfile.read_text().replace(
            "add_executable(heat main.cpp ignite.cu smooth.cu)",
            "add_library(kernels ignite.cu smooth.cu)\n"
            "add_executable(heat main.cpp)\ntarget_link_libraries(heat kernels)",
        )
    )


def test_the_tutorial_does_what_it_says(tmp_path):
    folder = shutil.copytree(ROOT / "examples/tutorial", tmp_path / "heat")
    Project(folder, folder)  # Fills the build folder with the compilers' identities, which saves seconds.
    env = {
        "PATH": f"{TOOL.parent}:{os.environ['PATH']}",
        "CMAKE_GENERATOR": "Ninja",
        "CUDACXX": nvcc(),
        "CUDA_VISIBLE_DEVICES": "",
    }
    for language, block in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text()):
        if language == "diff":
            edit(folder, block)
            continue
        steps = re.findall(r"(?m)^(gpu|)\$ (.*)\n((?:(?!(?:gpu)?\$ ).*\n)*)", block)
        assert language == "console" and steps, f"this block would not be tested:\n{block}"
        for needs_gpu, command, shown in steps:
            result = run("sh", "-c", f"exec 2>&1; {command}", cwd=folder, env=env)
            if needs_gpu:
                # The page has these from hardware. Here each must get as far as looking for the GPU.
                result.expect(None, "no NVIDIA driver|no usable GPU")
            else:
                result.expect(None if re.search("(?m)^(error:|CMake Error)", shown) else 0)
                assert re.fullmatch(pattern_of(shown), result.text), f"{command} printed:\n{result.text}"
    assert (folder / "gpu-tests/heat").exists()

    tests = set(Project(folder, folder, fresh=True).tests())
    move_kernels_to_a_library(folder)
    run("sh", "-c", "cmake --build build && ctest --test-dir build", cwd=folder, env=env).expect(0, absent="warning")
    assert "libkernels.a" in os.listdir(folder / "build")
    assert tests < set(Project(folder, folder, fresh=True).tests())
