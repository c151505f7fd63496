"""Every way to get the package, each running the main job."""

import itertools
import os
import shutil

import pytest
from harness import BUILD, PREFIX, PROJECTS, ROOT, TOOL, double, images, on_path, program, run, tool, write_script

NOTICE = "binaries are not verified, since "
NOTHING_INSTALLED = "-DCMAKE_PREFIX_PATH="


def do_the_job(build, *options):
    build.make(*options).expect(0, absent="warning")
    build.test(env=double()).expect(0, "out of 4", absent="Skipped")
    assert images(build.binary / "app") == {"sm_80", "sm_90", "compute_90"}


def checkout(tmp_path):
    copy = tmp_path / "cuda portable"
    for name in ("cmake", "data", "include", "presets", "src"):
        shutil.copytree(ROOT / name, copy / name)
    for name in ("CMakeLists.txt", "LICENSE", "README.md"):
        shutil.copy(ROOT / name, copy)
    return copy


def test_a_moved_install_and_its_version(project, tmp_path):
    shutil.copytree(PREFIX, tmp_path / "moved here")
    build = project("packaging/main_job")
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
    run(
        *(["dpkg-deb", "-x", package] if generator == "DEB" else ["tar", "xf", package, "-C"]), tmp_path / "unpacked"
    ).expect(0)
    do_the_job(project("packaging/main_job"), f"-DCMAKE_PREFIX_PATH={next((tmp_path / 'unpacked').iterdir())}")


def test_the_functions_need_no_tool(project, tmp_path):
    run("cmake", "-S", ROOT, "-B", tmp_path / "b", "-DCUDA_PORTABLE_BUILD_TOOL=OFF", env={"CXX": "false"}).expect(0)
    run("cmake", "--install", tmp_path / "b", "--prefix", tmp_path / "p").expect(0)
    build = project("packaging/main_job", f"-DCMAKE_PREFIX_PATH={tmp_path / 'p'}")
    build.make("-DONLY_PLAN=ON").expect(0, absent=NOTICE)
    build.configure("-DONLY_PLAN=OFF").expect(0, NOTICE + "this package came without its tool", absent="Warning")
    build.build().expect(0)
    assert build.test(env=double()).expect(0, "without cuda-portable").text.count("(Skipped)") == 4
    build.configure("-DCUDA_PORTABLE_REQUIRE_TOOL=ON").expect(1, "CUDA_PORTABLE_REQUIRE_TOOL is set", "on PATH")
    # A tool on PATH serves if it is at least as new as the functions.
    version = tool("--version").stdout.split()[1]
    write_script(tmp_path / "old/cuda-portable", "echo cuda-portable 0.1.0")
    build.configure(env=on_path(tmp_path / "old")).expect(1, "is version 0.1.0", f"cuda-portable {version} or newer")
    build.configure(env=on_path(tmp_path / "old", TOOL.parent)).expect(0, absent=NOTICE)
    assert build.tests()["app.fatbin"]["command"][0] == str(TOOL)


def test_add_subdirectory_builds_no_tool_until_it_is_used(project, tmp_path):
    build = project("packaging/main_job", f"-DCHECKOUT={checkout(tmp_path)}", NOTHING_INSTALLED)
    build.make("-DONLY_PLAN=ON").expect(0, absent="cuda-portable")
    assert "CUDA_PORTABLE_BUILD_" not in (build.binary / "CMakeCache.txt").read_text()
    run("cmake", "--install", build.binary, "--prefix", tmp_path / "p").expect(0)
    assert not (tmp_path / "p").exists() and not build.tests()
    do_the_job(build, "-DONLY_PLAN=OFF", f"-DCUDA_PORTABLE_CLI={TOOL}")


def test_add_subdirectory_takes_an_installed_tool(project, tmp_path):
    build = project("packaging/main_job", f"-DCHECKOUT={checkout(tmp_path)}")
    do_the_job(build)
    assert not (build.binary / "portable/tool").exists()


def test_missing_development_files_are_a_notice_and_no_failed_build(project, tmp_path):
    source = checkout(tmp_path)
    lists = source / "src/CMakeLists.txt"
    sound = lists.read_text()
    lists.write_text("set(CMAKE_DISABLE_FIND_PACKAGE_CLI11 ON)\n" + sound)
    build = project("packaging/main_job", f"-DCHECKOUT={source}", NOTHING_INSTALLED)
    build.configure().expect(0, NOTICE + "building the tool needs the development files of: CLI11")
    build.build().expect(0)
    build.test().expect(0, r"app.fatbin \(Skipped\)")
    lists.write_text(sound)
    build.configure().expect(0, absent=NOTICE)


def stand_in_tool(source, log):
    """Replaces the tool's sources with four that compile at once, by a launcher that notes when it runs."""
    write_script(source / "launcher", f'echo start >>"{log}"; sleep 0.3; "$@" && echo end >>"{log}"')
    shutil.rmtree(source / "src")
    shutil.copytree(PROJECTS / "packaging/stand_in_tool", source / "src")


def most_at_once(log):
    steps = [1 if line == "start" else -1 for line in log.read_text().split()]
    log.unlink()
    return max(itertools.accumulate(steps))


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_the_tools_build_keeps_to_the_job_limit_and_holds_up_no_object(project, tmp_path, generator):
    source, log = checkout(tmp_path), tmp_path / "log"
    stand_in_tool(source, log)
    build = project("packaging/library", f"-DCHECKOUT={source}", NOTHING_INSTALLED, generator=generator)
    build.configure("-Werror=dev").expect(0)
    build.build("--target", "solver").expect(0)
    assert not log.exists()
    build.test("-R", "fatbin").expect(0, "cuda-portable has not been built", "Skipped")
    build.build("-j1").expect(0, "stand-in: verify", absent="jobserver")
    assert most_at_once(log) == 1
    build.build().expect(0, absent="stand-in")
    for file in (source / "src").glob("*.cpp"):
        file.touch()
    build.build("-j3").expect(0, "stand-in: verify")
    assert most_at_once(log) in (2, 3)


@pytest.mark.skipif("WHOLE_MATRIX" not in os.environ, reason="it takes minutes; scripts/matrix runs it")
def test_fetch_content_while_cross_compiling(project, tmp_path):
    """The one test that builds the tool a second time."""
    cross = program("aarch64-linux-gnu-g++")
    source = checkout(tmp_path)
    for words in (
        ["init", "-b", "main"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "All"],
    ):
        run("git", *words, cwd=source).expect(0)
    build = project("packaging/fetched", f"-DREPOSITORY=file://{source}", NOTHING_INSTALLED, fresh=True)
    # Optimising the tool, or compiling each component apart, would double the time of the slowest test.
    tool_build = build.binary / "_deps/cudaportable-build/tool"
    tool_build.mkdir(parents=True)
    (tool_build / "CMakeCache.txt").write_text(
        "CMAKE_CXX_FLAGS_RELEASE:STRING=-DNDEBUG\nCUDA_PORTABLE_UNITY_BATCH_SIZE:STRING=90\n"
    )
    build.make(
        "-DCMAKE_SYSTEM_NAME=Linux",
        "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
        f"-DCMAKE_CXX_COMPILER={cross}",
        f"-DCMAKE_CUDA_HOST_COMPILER={cross}",
        "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
        "-DCMAKE_TRY_COMPILE_PLATFORM_VARIABLES=CMAKE_RANLIB",
        # There is no aarch64 runtime to link here.
        "-DCMAKE_CUDA_FLAGS=-target-dir x86_64-linux -cudart none --cudadevrt none "
        "-Xlinker --unresolved-symbols=ignore-all",
        "-DCMAKE_CROSSCOMPILING_EMULATOR=emulate;-L",
    ).expect(0)
    build.build().expect(0, "no work to do")
    build.test("-R", "solver", env=double()).expect(0, "out of 4", absent="Skipped")
    run(TOOL, "inspect", build.binary / "libsolver.a").expect(0, "aarch64")
    command = build.tests()["other.run"]["command"]
    assert command[command.index("--") + 1 :][:2] == ["emulate", "-L"]
