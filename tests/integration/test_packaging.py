"""Every way to get the package, each running the main job."""
import shutil

import pytest
from harness import APP, BUILD, HEAD, PREFIX, ROOT, TOOL, double, images, program, run

JOB = APP + "cuda_target_architectures(app GPUS A100 H100)\ncuda_require_driver_floor(app DRIVER 580)\ncuda_verify_fatbin(app NO_RUN)\n"


def do_the_job(build, *options):
    build.make(*options).expect(0, absent="warning")
    build.test(env=double()).expect(0, "out of 4", absent="Skipped")
    assert images(build.binary / "app") == {"sm_80", "sm_90", "compute_90"}


def checkout(tmp_path):
    copy = tmp_path / "cuda portable"
    for name in ("cmake", "data", "include", "presets", "src"):
        shutil.copytree(ROOT / name, copy / name)
    for name in ("CMakeLists.txt", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    return copy


def embedding(lines):
    return HEAD.replace("find_package(CudaPortable REQUIRED)", lines)


def test_a_moved_install_and_its_version(project, tmp_path):
    shutil.copytree(PREFIX, tmp_path / "moved here")
    build = project(JOB, head=embedding("find_package(CudaPortable ${WANTED} REQUIRED)"))
    do_the_job(build, f"-DCMAKE_PREFIX_PATH={tmp_path / 'moved here'}", "-DWANTED=0.1")
    assert "moved here" in build.tests()["app.fatbin"]["command"][0]
    build.configure("-DWANTED=99").expect(1, "99")


@pytest.mark.parametrize("generator", ["TGZ", "DEB"])
def test_cpack(project, tmp_path, generator):
    if generator == "DEB":
        program("dpkg-shlibdeps")
    run("cpack", "-G", generator, "-B", tmp_path / "out", "--config", BUILD / "CPackConfig.cmake").expect(0)
    package = next((tmp_path / "out").glob("cuda-portable*"))
    (tmp_path / "unpacked").mkdir()
    run(*(["dpkg-deb", "-x", package] if generator == "DEB" else ["tar", "xf", package, "-C"]), tmp_path / "unpacked").expect(0)
    do_the_job(project(JOB), f"-DCMAKE_PREFIX_PATH={next((tmp_path / 'unpacked').iterdir())}")


def test_the_functions_need_no_tool(project, tmp_path):
    run("cmake", "-S", ROOT, "-B", tmp_path / "b", "-DCUDA_PORTABLE_BUILD_TOOL=OFF", env={"CXX": "false"}).expect(0)
    run("cmake", "--install", tmp_path / "b", "--prefix", tmp_path / "p").expect(0)
    build = project(APP + "cuda_target_architectures(app GPUS A100)\nif(VERIFY)\ncuda_verify_fatbin(app)\nendif()")
    build.make(f"-DCMAKE_PREFIX_PATH={tmp_path / 'p'}").expect(0)
    build.configure("-DVERIFY=ON").expect(1, "without its tool")


def test_add_subdirectory_builds_no_tool_until_it_is_used(project, tmp_path):
    text = APP + "cuda_target_architectures(app GPUS A100)"
    build = project(text, head=embedding(f'add_subdirectory("{checkout(tmp_path)}" portable)'))
    build.make().expect(0, absent="cuda-portable")
    assert "CUDA_PORTABLE_BUILD_" not in (build.binary / "CMakeCache.txt").read_text()
    run("cmake", "--install", build.binary, "--prefix", tmp_path / "p").expect(0)
    assert not (tmp_path / "p").exists() and not build.tests()
    (build.source / "CMakeLists.txt").write_text((build.source / "CMakeLists.txt").read_text().replace(text, JOB))
    do_the_job(build, f"-DCUDA_PORTABLE_CLI={TOOL}")


def test_fetch_content_while_cross_compiling(project, tmp_path):
    """The one test that builds the tool a second time."""
    cross = program("aarch64-linux-gnu-g++")
    source = checkout(tmp_path)
    for words in (["init", "-b", "main"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "All"]):
        run("git", *words, cwd=source).expect(0)
    fetch = f'include(FetchContent)\nFetchContent_Declare(CudaPortable GIT_REPOSITORY "file://{source}" GIT_TAG main)\nFetchContent_MakeAvailable(CudaPortable)'
    text = "add_compile_options($<$<COMPILE_LANGUAGE:CXX>:--not-for-the-tool>)\nadd_library(solver solve.cu)\ncuda_target_architectures(solver GPUS GH200)\ncuda_verify_fatbin(solver)\n" \
           "add_executable(driver EXCLUDE_FROM_ALL host.cpp)\nadd_library(other EXCLUDE_FROM_ALL solve.cu)\n" \
           "cuda_target_architectures(other GPUS GH200)\ncuda_verify_fatbin(other COMMAND driver)"
    build = project(text, head=embedding(fetch), fresh=True)
    build.make("-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64", f"-DCMAKE_CXX_COMPILER={cross}", f"-DCMAKE_CUDA_HOST_COMPILER={cross}",
               "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY", "-DCMAKE_TRY_COMPILE_PLATFORM_VARIABLES=CMAKE_RANLIB",
               # There is no aarch64 runtime to link here.
               "-DCMAKE_CUDA_FLAGS=-target-dir x86_64-linux -cudart none --cudadevrt none -Xlinker --unresolved-symbols=ignore-all", "-DCMAKE_CROSSCOMPILING_EMULATOR=emulate;-L").expect(0)
    build.build().expect(0, "no work to do")
    build.test("-R", "solver", env=double()).expect(0, "out of 4", absent="Skipped")
    run(TOOL, "inspect", build.binary / "libsolver.a").expect(0, "aarch64")
    command = build.tests()["other.run"]["command"]
    assert command[command.index("--") + 1:][:2] == ["emulate", "-L"]
