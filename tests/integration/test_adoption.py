"""CudaPortableAdopt.cmake on a project that knows nothing of us."""
import pytest
from harness import NEWEST_CMAKE, PACKAGE, SOURCES, images

ADOPT = [f"-DCMAKE_PROJECT_TOP_LEVEL_INCLUDES={PACKAGE}/CudaPortableAdopt.cmake", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
OLD = """cmake_minimum_required(VERSION 3.10)
set(CMAKE_CUDA_ARCHITECTURES 35 50)
project(old LANGUAGES CXX)
set(CMAKE_CUDA_FLAGS "-DKEPT -gencode arch=compute_35,code=sm_35")
enable_language(CUDA)
add_subdirectory(lib)
add_executable(app caller.cu)
target_link_libraries(app solver)
set_target_properties(solver app PROPERTIES CUDA_ARCHITECTURES native)
add_library(plain host.cpp)
"""
FILES = {
    "lib/CMakeLists.txt": """string(APPEND CMAKE_CUDA_FLAGS " -arch=sm_37")
add_library(solver solve.cpp)
set_source_files_properties(solve.cpp PROPERTIES LANGUAGE CUDA COMPILE_FLAGS "-gencode=arch=compute_52,code=sm_52")
target_compile_options(solver PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:-gencode=arch=compute_50,code=[sm_50,compute_50];-DALSO_KEPT>")
add_library(no_kernels empty.cu)""",
    "lib/solve.cpp": "#if !defined(KEPT) || !defined(ALSO_KEPT)\n#error a flag was lost\n#endif\n" + SOURCES["solve.cu"],
    "lib/empty.cu": "int host_only() { return 1; }",
}


@pytest.mark.parametrize("cmake, generator", [("cmake", "Unix Makefiles"), (NEWEST_CMAKE, "Ninja")])
def test_an_old_project_is_taken_over(project, cmake, generator):
    build = project(OLD, FILES, head="", cmake=cmake, generator=generator, fresh=True)
    build.configure(*ADOPT, "-DCUDA_PORTABLE_GPUS=A100;H100").expect(
        0, "replaced CUDA_ARCHITECTURES 'native' of solver", "removed .*-arch=sm_37 from CMAKE_CUDA_FLAGS", "removed .*sm_52 from COMPILE_FLAGS of .*solve.cpp")
    build.build().expect(0)
    assert images(build.binary / "app") == {"sm_80", "sm_90", "compute_90"}
    assert {name for name in build.tests() if not name.startswith("no_kernels")} == {
        f"{target}.{kind}" for target in ("app", "solver") for kind in ("fatbin", "ptxas", "load", "load_jit")}
    build.test().expect(0)
    build.configure("-DCUDA_PORTABLE_DRIVER=535").expect(1, "needs driver 580")


def test_an_audit_changes_nothing(project):
    build = project("add_executable(app main.cu)\nset_property(TARGET app PROPERTY CUDA_ARCHITECTURES 80-real)",
                    head="cmake_minimum_required(VERSION 3.18)\nproject(p CXX CUDA)\n")
    build.configure(ADOPT[1]).expect(0)
    before = (build.binary / "compile_commands.json").read_text()
    build.configure(*ADOPT, "-DCUDA_PORTABLE_AUDIT=ON", "-DCUDA_PORTABLE_GPUS=A100;H100").expect(
        0, r"A100 \(8.0\) runs sm_80", r"H100 \(9.0\) would get error 209", "no plain PTX")
    assert (build.binary / "compile_commands.json").read_text() == before and not build.tests()


def test_cuda_code_is_found_wherever_it_hides(project):
    build = project("""add_definitions(-DKEPT -arch=sm_70)
add_library(objects OBJECT solve.cu)
add_executable(from_objects host.cpp)
target_link_libraries(from_objects objects)
add_library(sources INTERFACE)
target_sources(sources INTERFACE solve.cu)
add_executable(from_interface host.cpp)
target_link_libraries(from_interface sources)
add_executable(test host.cpp $<$<CXX_COMPILER_ID:GNU,Clang>:solve.cu>)
add_library(bare OBJECT main.cu)
set_target_properties(bare PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES OFF COMPILE_OPTIONS -arch=compute_86)
""", head="cmake_minimum_required(VERSION 3.18)\nproject(p CXX CUDA)\n")
    build.configure(*ADOPT, "-DCUDA_PORTABLE_GPUS=A100").expect(0, "left bare alone", "removed -arch=sm_70 from add_definitions", "CTest stays off")
    build.build("-v").expect(0, "-DKEPT.*-arch=compute_86", "verify .*from_objects.plan.json")
    for name in ("from_objects", "from_interface", "test"):
        assert images(build.binary / name) == {"sm_80", "compute_80"}
