"""Every route by which an architecture flag reaches a target."""
import pytest
from harness import APP, images

PLAN = APP + "cuda_target_architectures(app GPUS A100)\n"
DEPENDENCY = "add_library(inner INTERFACE)\nadd_library(outer INTERFACE)\ntarget_link_libraries(outer INTERFACE inner)\ntarget_link_libraries(app PRIVATE outer)\n"
FILES = {
    "flags.txt": "\ufeff-O2\r\n-gencode arch=compute_75,code=sm_75\r\n",
    "sub/CMakeLists.txt": "add_library(Far::far INTERFACE IMPORTED)\nset_property(TARGET Far::far PROPERTY INTERFACE_COMPILE_OPTIONS -arch=sm_75)\n"
                          "add_library(near INTERFACE)\ntarget_link_libraries(near INTERFACE Far::far)",
}


@pytest.mark.parametrize("text, message", [
    ("set(CMAKE_CUDA_ARCHITECTURES native)", "CMAKE_CUDA_ARCHITECTURES asks for native"),
    ("set(CMAKE_CUDA_ARCHITECTURES 80 90a-real)", "CMAKE_CUDA_ARCHITECTURES puts 90a"),
    ("set_property(TARGET app PROPERTY CUDA_ARCHITECTURES 75)", "CUDA_ARCHITECTURES of target app was set to '75'"),
    ('set(CMAKE_CUDA_FLAGS "-arch native")', "CMAKE_CUDA_FLAGS .*asks for native"),
    ('set(CMAKE_CUDA_FLAGS "-arch=sm_90a")', "CMAKE_CUDA_FLAGS .*puts 90a"),
    ('set(CMAKE_CUDA_FLAGS_RELEASE "--gpu-architecture compute_75 --gpu-code=sm_75")', "CMAKE_CUDA_FLAGS_RELEASE has --gpu-code=sm_75"),
    ('cmake_language(DEFER CALL set CMAKE_CUDA_FLAGS "-arch=all")', "-arch=all"),
    ('target_compile_options(app PRIVATE "SHELL:--generate-code arch=compute_75,code=sm_80")', "COMPILE_OPTIONS of target app"),
    ("target_compile_options(app PRIVATE -gencode arch=compute_80,code=sm_80 -gencode arch=compute_80,code=compute_80)", "repeated word"),
    ("set_property(TARGET app PROPERTY COMPILE_FLAGS -code=sm_86)", "COMPILE_FLAGS of target app"),
    ("target_link_options(app PRIVATE $<DEVICE_LINK:-arch=sm_75>)", "LINK_OPTIONS of target app"),
    ("set_property(SOURCE main.cu PROPERTY COMPILE_OPTIONS -gencode=arch=compute_90a,code=sm_90a)", "source .*main.cu"),
    ("set_property(SOURCE main.cu PROPERTY CUDA_ARCHITECTURES 90a)", "ignores on a source file"),
    ("target_compile_options(app PRIVATE --options-file ${CMAKE_SOURCE_DIR}/flags.txt)", "sm_75 in .*flags.txt"),
    (DEPENDENCY + 'target_compile_options(inner INTERFACE "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<CONFIG:Release>>:-O2;-arch=native>")', "dependency inner .*native"),
    (DEPENDENCY + "target_compile_options(inner INTERFACE $<BUILD_INTERFACE:-gencode=arch=compute_75$<COMMA>code=sm_75>)", "dependency inner has"),
    ("target_compile_options(app PRIVATE $<IF:$<CONFIG:Release>,-arch=sm_75,-O0>)", "has -arch=sm_75"),
    ("add_subdirectory(sub)\ntarget_link_libraries(app PRIVATE near)", "dependency Far::far has -arch=sm_75"),
])
def test_stopped(project, text, message):
    project(PLAN + text, FILES).configure("-DCMAKE_BUILD_TYPE=Release").expect(1, message)


@pytest.mark.parametrize("text", [
    'set(CMAKE_CUDA_FLAGS "-Xcompiler -march=native -Xcompiler=-arch,x86_64 -DARCH=native -Xptxas -arch=sm_75")',
    'set(CMAKE_CUDA_FLAGS "-gencode arch=compute_80,code=[sm_80,compute_80]")',
    'set(CMAKE_CUDA_FLAGS_DEBUG "-arch=native")',
    "set(CMAKE_CUDA_ARCHITECTURES 75)",
    "target_compile_options(app PRIVATE $<$<CONFIG:Debug>:-arch=native> $<$<BOOL:OFF>:-arch=sm_75> $<$<COMPILE_LANGUAGE:CXX>:-arch=native>)",
    "add_library(solver STATIC solve.cu)\nadd_library(inner INTERFACE)\ntarget_compile_options(inner INTERFACE -arch=sm_75)\n"
    "target_link_libraries(solver PRIVATE inner)\ntarget_link_libraries(app PRIVATE solver)",
    "add_subdirectory(sub)\ntarget_link_libraries(app PRIVATE near)\ntarget_compile_options(near INTERFACE -arch=sm_75)\n"
    "set_property(TARGET near PROPERTY INTERFACE_LINK_LIBRARIES)\ncuda_remove_architecture_flags(TARGETS near)",
])
def test_let_through(project, text):
    project(PLAN + text, FILES).configure("-DCMAKE_BUILD_TYPE=Release", "-Werror=dev").expect(0, absent="Warning")


@pytest.mark.parametrize("variable", ["CUDAFLAGS", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"])
def test_the_environment(project, variable):
    project(PLAN).configure(env={variable: "-gencode=arch=compute_75,code=sm_75"}).expect(1, variable)


def test_the_binary_is_the_backstop(project):
    build = project(PLAN + "cuda_verify_fatbin(app)")
    build.configure().expect(0)
    build.build(env={"NVCC_APPEND_FLAGS": "-gencode=arch=compute_75,code=sm_75"}).expect(
        None, r"app\(main.cu.o\) holds sm_75, which the plan did not ask for", "the suspect is NVCC_APPEND_FLAGS")


def test_flags_that_torch_leaves(project):
    like_torch = 'set(CMAKE_CUDA_ARCHITECTURES OFF)\nstring(APPEND CMAKE_CUDA_FLAGS " -DKEPT -gencode arch=compute_50,code=sm_50 -Xcompiler -march=native")\n'
    build = project(like_torch + "if(MEND)\ncuda_remove_architecture_flags()\nendif()\n" + PLAN + 'message(STATUS "${CMAKE_CUDA_FLAGS}")')
    build.configure().expect(1, r"cuda_remove_architecture_flags\(\)")
    build.configure("-DMEND=ON").expect(0, "removed -gencode arch=compute_50,code=sm_50", "-DKEPT +-Xcompiler -march=native")
    build.build().expect(0)
    assert images(build.binary / "app") == {"sm_80", "compute_80"}
