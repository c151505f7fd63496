"""Every route by which an architecture flag reaches a target."""

import pytest
from harness import ROOT, images, nvcc, run


@pytest.mark.parametrize(
    "case, message",
    [
        ("variable_native", "CMAKE_CUDA_ARCHITECTURES asks for native"),
        ("variable_90a", "CMAKE_CUDA_ARCHITECTURES puts 90a"),
        ("target_property", "CUDA_ARCHITECTURES of target app was set to '75'"),
        ("flags_native", "CMAKE_CUDA_FLAGS .*asks for native"),
        ("flags_90a", "CMAKE_CUDA_FLAGS .*puts 90a"),
        ("release_flags", "CMAKE_CUDA_FLAGS_RELEASE has --gpu-code=sm_75"),
        ("deferred_flags", "-arch=all"),
        ("shell_option", "COMPILE_OPTIONS of target app"),
        ("repeated_word", "repeated word"),
        ("compile_flags", "COMPILE_FLAGS of target app"),
        ("device_link_option", "LINK_OPTIONS of target app"),
        ("source_option", "source .*main.cu"),
        ("source_property", "ignores on a source file"),
        ("options_file", "sm_75 in .*flags.txt"),
        ("dependency_condition", "dependency inner .*native"),
        ("dependency_build_interface", "dependency inner has"),
        ("if_expression", "has -arch=sm_75"),
        ("imported_elsewhere", "dependency Far::far has -arch=sm_75"),
    ],
)
def test_stopped(project, case, message):
    project("guards/stopped", f"-DCASE={case}").configure("-DCMAKE_BUILD_TYPE=Release").expect(1, message)


@pytest.mark.parametrize(
    "case",
    [
        "other_tools_flags",
        "planned_already",
        "other_configuration",
        "default_for_other_targets",
        "false_conditions",
        "private_to_a_library",
        "removed",
    ],
)
def test_let_through(project, case):
    project("guards/let_through", f"-DCASE={case}").configure("-DCMAKE_BUILD_TYPE=Release", "-Werror=dev").expect(
        0, absent="Warning"
    )


@pytest.mark.parametrize("variable", ["CUDAFLAGS", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"])
def test_the_environment(project, variable):
    project("guards/environment").configure(env={variable: "-gencode=arch=compute_75,code=sm_75"}).expect(1, variable)


def test_the_binary_is_the_backstop(project):
    build = project("guards/environment", "-DVERIFY=ON")
    build.configure().expect(0)
    build.build(env={"NVCC_APPEND_FLAGS": "-gencode=arch=compute_75,code=sm_75"}).expect(
        None, r"app\(main.cu.o\) holds sm_75, which the plan did not ask for", "the suspect is NVCC_APPEND_FLAGS"
    ).raises("off-plan")


def test_flags_that_torch_leaves(project):
    build = project("guards/like_torch")
    build.configure().expect(1, r"cuda_remove_architecture_flags\(\)")
    build.configure("-DMEND=ON").expect(
        0, "removed -gencode arch=compute_50,code=sm_50", "-DKEPT +-Xcompiler -march=native"
    )
    build.build().expect(0)
    assert images(build.binary / "app") == {"sm_80", "compute_80"}


@pytest.mark.parametrize("version", ["12.0", "13.0", "13.5"])
def test_every_option_of_nvcc_is_read(version):
    run("cmake", f"-DNVCC={nvcc(version)}", "-P", ROOT / "tests/cmake/nvcc_help.cmake").expect(0)
