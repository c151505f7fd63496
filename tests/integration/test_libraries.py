"""The post-build check, with libraries, separable code and scoped sources."""
import pytest
from harness import APP, KERNEL, PREFIX, Project, compiled, images, run, tool

VERIFIED = "cuda_target_architectures(app GPUS T4 A100)\ncuda_verify_fatbin(app)\n"
LINKED = "add_executable(app caller.cu)\ntarget_link_libraries(app PRIVATE solver)\n"
SEPARABLE = "set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)\n"


@pytest.mark.parametrize("kind, label", [("STATIC", r"libsolver.a\(solve.cu.o\)"), ("OBJECT", r"solver\(solve.cu.o\)"), ("SHARED", "libsolver.so")])
def test_a_hole_is_traced_and_mended(project, kind, label):
    build = project(f"add_library(solver {kind} solve.cu)\ncuda_target_architectures(solver GPUS A100 ${{MORE}})\n" + LINKED + VERIFIED)
    build.make().expect(None, r"app will not run on T4 \(7.5\): error 209", label + r" holds only sm_80, compute_80 \(1 kernel: solve\)",
                        r"Fix: cuda_target_architectures\(solver GPUS T4 A100\)")
    build.make("-DMORE=T4").expect(0, absent="warning")


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
@pytest.mark.parametrize("kind", ["STATIC", "MODULE"])
def test_a_failure_stays_and_a_new_plan_is_checked(project, generator, kind):
    build = project(f"add_library(solver {kind} solve.cu)\ncuda_verify_fatbin(solver MAX_SIZE ${{SIZE}})\ncuda_target_architectures(solver GPUS A100)", generator=generator)
    build.make("-DSIZE=1MiB").expect(0)
    build.make().expect(0, absent="Building|Linking")
    build.make("-DSIZE=0.5KB").expect(None, "MAX_SIZE is 500 B", absent="Building CUDA")
    build.build().expect(None, "MAX_SIZE")
    assert set(build.tests()) == {"solver.fatbin", "solver.ptxas", "solver.load", "solver.load_jit"}


def test_warn_only_ignore_and_another_directory(project):
    files = {"sub/CMakeLists.txt": "add_library(solver ../solve.cu)\nset_property(TARGET solver PROPERTY CUDA_ARCHITECTURES 80)\n"
                                   "add_executable(app ../caller.cu)\ntarget_link_libraries(app solver)"}
    build = project("add_subdirectory(sub)\ncuda_target_architectures(app GPUS T4)\ncuda_verify_fatbin(app ${HOW})", files)
    build.make().expect(None, "error 209")
    build.make("-DHOW=WARN_ONLY").expect(0, "warning: app will not run")
    build.test("-R", "fatbin").expect(None, "error 209")
    build.make("-DHOW=IGNORE;^solver$").expect(None, "error 209")
    build.make('-DHOW=IGNORE;"$<x>";^solve$').expect(0, absent="209")
    build.make(r"-DHOW=IGNORE;libsolver\.a").expect(0, absent="209")


def test_hollow_kernels_warn_fail_or_are_exempt(project):
    source = "__global__ void fast(int* p) {\n#if __CUDA_ARCH__ >= 800\n*p = 1;\n#endif\n}\nint main() {}"
    build = project(APP + "cuda_target_architectures(app GPUS T4 A100)\ncuda_verify_fatbin(app ${HOW})", {"main.cu": source})
    build.make().expect(0, "warning: kernel fast is hollow: it does nothing on T4")
    build.make("-DHOW=HOLLOW_IS_ERROR").expect(None, "error: kernel fast is hollow")
    build.make("-DHOW=HOLLOW_IS_ERROR;IGNORE;fast").expect(0, absent="is hollow")


def test_thrust_is_silent(project):
    source = "#include <thrust/device_vector.h>\n#include <thrust/reduce.h>\n#include <thrust/sort.h>\n" \
             "int main() { thrust::device_vector<int> v(9); thrust::sort(v.begin(), v.end()); return thrust::reduce(v.begin(), v.end()); }"
    project(APP + "cuda_target_architectures(app GPUS T4 H100)\ncuda_verify_fatbin(app HOLLOW_IS_ERROR)", {"main.cu": source}).make().expect(0, absent="is hollow")


def test_a_device_link_that_lost_kernels(project):
    build = project(SEPARABLE + "add_library(solver solve.cu)\ncuda_target_architectures(solver GPUS A100 ${MORE})\n" + LINKED + VERIFIED)
    build.make().expect(None, "T4.*error 500", r"libsolver.a\(solve.cu.o\).*solve.*lacks these kernels")
    build.make("-DMORE=T4").expect(0, absent="warning")
    assert images(build.binary / "app") == {"sm_75", "sm_80", "compute_80"}


def test_a_consumer_with_no_plan(project):
    text = SEPARABLE + "add_library(solver solve.cu)\ncuda_target_architectures(solver GPUS A100)\nunset(CMAKE_CUDA_SEPARABLE_COMPILATION)\n"
    build = project(text + "add_executable(app ${MAIN})\ntarget_link_libraries(app solver)")
    build.configure("-DMAIN=caller.cu").expect(1, "app decides the device link")
    build.make("-DMAIN=host.cpp").expect(0, absent="warning")
    assert images(build.binary / "app") == {"sm_80", "compute_80"}


@pytest.mark.parametrize("toolkit", ["12.9"])
def test_device_lto_keeps_its_ptx(project, toolkit):
    text = SEPARABLE + "set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)\nadd_library(solver solve.cu)\ncuda_target_architectures(solver GPUS T4 A100)\ncuda_verify_fatbin(solver)\n"
    build = project(text + LINKED + VERIFIED, toolkit=toolkit)
    build.make().expect(0, absent="warning: (app|solver|whether)")
    assert images(build.binary / "app") == {"sm_75", "sm_80", "lto_75", "lto_80", "compute_80"}
    tool("check", build.binary / "app", "--gpu", "H100").expect(0, "jit")


def test_the_device_runtime_raises_no_alarm(project):
    source = "__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }\nint main() { parent<<<1, 1>>>(); }"
    project(SEPARABLE + APP + VERIFIED, {"main.cu": source}).make().expect(0, absent="warning")


@pytest.mark.parametrize("name, code", [("libcublas_static.a", 0), ("libother.a", None)])
def test_only_vendor_archives_are_excused(project, tmp_path, name, code):
    run("ar", "rcs", tmp_path / name, compiled("sm_90", "-c", source=KERNEL.replace("NAME", "solve"), name="solve.o")).expect(0)
    result = project(LINKED.replace("solver", str(tmp_path / name)) + VERIFIED).make()
    result.expect(code, *([] if code == 0 else [r"libother.a\(solve.o\) holds only sm_90"]))


HOPPER = """#include "found.h"
#if !LATE || !FROM_DEPENDENCY || __cplusplus != 201402L || !defined(__PIC__) || (defined(__CUDA_ARCH__) && !defined(__CUDA_ARCH_SPECIFIC__))
#error a setting was lost
#endif
""" + KERNEL.replace("NAME", "hopper")


@pytest.mark.parametrize("kind, prelude", [("SHARED", ""), ("STATIC", SEPARABLE)])
def test_scoped_sources_keep_settings_and_install(project, tmp_path, kind, prelude):
    text = prelude + f"""add_library(solver {kind} solve.cu $<$<BOOL:1>:hopper.cu> family.cu)
cuda_target_architectures(solver SOURCES hopper.cu ARCHITECTURES 90a)
cuda_target_architectures(solver SOURCES family.cu ARCHITECTURES 100f OPTIONAL)
cuda_target_architectures(solver GPUS A100 H100)
cuda_verify_fatbin(solver)
add_custom_command(OUTPUT generated/found.h COMMAND ${{CMAKE_COMMAND}} -E touch generated/found.h)
add_custom_target(generate DEPENDS generated/found.h)
add_library(dependency INTERFACE)
add_dependencies(dependency generate)
target_compile_definitions(dependency INTERFACE FROM_DEPENDENCY=1)
target_link_libraries(solver PRIVATE $<BUILD_INTERFACE:dependency>)
target_include_directories(solver PRIVATE ${{CMAKE_BINARY_DIR}}/generated)
target_compile_definitions(solver PRIVATE LATE=1)
set_target_properties(solver PROPERTIES CUDA_STANDARD 14 POSITION_INDEPENDENT_CODE ON)
install(TARGETS solver EXPORT solver)
install(EXPORT solver FILE SolverConfig.cmake NAMESPACE Solver:: DESTINATION lib/cmake/Solver)
"""
    macros = "static_assert(CUDA_PORTABLE_HAS_SM90A == 1 && CUDA_PORTABLE_HAS_SM100F == 0, \"\");\nvoid launch_hopper();\nauto keep = launch_hopper;\n"
    build = project(text, {"hopper.cu": HOPPER, "family.cu": "#error not wanted", "solve.cu": macros + KERNEL.replace("NAME", "solve")})
    build.make().expect(0, absent="warning")
    run("cmake", "--install", build.binary, "--prefix", tmp_path / "installed").expect(0)

    consumer = Project(tmp_path / "consumer", "find_package(Solver REQUIRED)\n" + LINKED.replace("solver", "Solver::solver") +
                       "cuda_target_architectures(app GPUS ${GPUS})\ncuda_verify_fatbin(app)")
    prefixes = f"-DCMAKE_PREFIX_PATH={PREFIX};{tmp_path / 'installed'}"
    consumer.configure(prefixes, "-DGPUS=T4;A100").expect(1, r"app declares T4 \(7.5\), but Solver::solver was built for A100, H100")
    consumer.configure(prefixes, "-DGPUS=B200").expect(0, "would JIT its compute_90")
    consumer.make(prefixes, "-DGPUS=A100;H100").expect(0, absent="warning")
    holder = consumer.binary / "app" if kind == "STATIC" else build.binary / "libsolver.so"
    assert images(holder) == {"sm_80", "sm_90", "compute_90", "sm_90a", "compute_90a"}


def test_a_family_scope_in_an_object_library(project):
    build = project("add_library(solver OBJECT main2.cu solve.cu)\ncuda_target_architectures(solver SOURCES solve.cu ARCHITECTURES 100f)\n"
                    "cuda_target_architectures(solver GPUS T4 A100)\n" + LINKED + VERIFIED, {"main2.cu": KERNEL.replace("NAME", "other")})
    build.make().expect(0, absent="warning")
    assert images(build.binary / "app") == {"sm_75", "sm_80", "compute_80", "sm_100f", "compute_100f"}


def test_an_allowed_blanket_scope_keeps_plain_ptx(project):
    build = project(APP + 'cuda_target_architectures(app GPUS H100 ALLOW_ARCH_SPECIFIC "Hopper only")\n'
                    "cuda_target_architectures(app SOURCES main.cu ARCHITECTURES 90a)\ncuda_verify_fatbin(app)")
    build.make().expect(0)
    assert images(build.binary / "app") == {"sm_90a", "compute_90a", "compute_90"}


def test_specific_code_under_a_portable_label(project):
    text = SEPARABLE + "add_library(solver solve.cu)\nset_property(TARGET solver PROPERTY CUDA_ARCHITECTURES 90a)\n" + LINKED
    project(text + "cuda_target_architectures(app GPUS H100)\ncuda_verify_fatbin(app)").make().expect(None, "sm_90a code was device-linked into an image labelled sm_90")


@pytest.mark.parametrize("kind", ["STATIC", "SHARED"])
def test_a_library_in_between_does_the_device_link(project, kind):
    text = f"""set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_library(solver solve.cu)
set_property(TARGET solver PROPERTY CUDA_SEPARABLE_COMPILATION ON)
cuda_target_architectures(solver GPUS A100)
add_library(between {kind} between.cpp)
set_property(TARGET between PROPERTY CUDA_RESOLVE_DEVICE_SYMBOLS ON)
target_link_libraries(between PRIVATE solver)
add_executable(app EXCLUDE_FROM_ALL main.cu)
target_link_libraries(app between)"""
    build = project(text, {"between.cpp": "void launch_solve();\nvoid between() { launch_solve(); }"})
    build.make().expect(0, absent="warning")
    tool("inspect", "--kernels", next(build.binary.glob("libbetween.*"))).expect(0, "sm_80", "solve", absent="sm_75")


def test_a_scope_named_from_the_parent_directory(project):
    files = {
        "sub/CMakeLists.txt": """string(APPEND CMAKE_CUDA_FLAGS " -DLATE=1 -DFROM_DEPENDENCY=1 -std=c++14")
set(CMAKE_INCLUDE_CURRENT_DIR ON)
add_library(pic INTERFACE)
set_property(TARGET pic PROPERTY INTERFACE_POSITION_INDEPENDENT_CODE ON)
add_library(solver ../solve.cu ../hopper.cu $<$<CONFIG:Debug>:debug.cu>)
target_link_libraries(solver pic)""",
        "sub/found.h": "", "sub/debug.cu": "#error only for Debug", "hopper.cu": HOPPER}
    build = project("add_subdirectory(sub)\ncuda_target_architectures(solver GPUS H100)\n"
                    "cuda_target_architectures(solver SOURCES hopper.cu sub/debug.cu ARCHITECTURES 90a)", files)
    build.make().expect(0)
    assert images(build.binary / "sub/libsolver.a") == {"sm_90", "compute_90", "sm_90a", "compute_90a"}
