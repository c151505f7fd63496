"""load, run and ptxas, against the driver's test double."""

import os
import pty
import signal
import subprocess
import time

import pytest
from harness import ROOT, SOURCES, TOOL, Project, compiled, double, environment, nvcc, run, tool

SOUND = "sm_80 sm_90 compute_80 compute_90"
LAUNCHER = f'#include "{ROOT}/tests/double/launcher.cuh"\n'


def launcher(name, main=""):
    return f"#define NAME {name}\n" + LAUNCHER + main


def launching(names, main="int main() { return launch_own(); }", *flags, **options):
    return compiled(names, *flags, source=launcher("own", main), **options)


def vendor_library():
    return compiled(
        "sm_80 sm_90 compute_120",
        "-shared",
        "-Xcompiler=-fPIC",
        "-Xlinker=-soname=libcublas.so.13",
        source=launcher("blas"),
        name="libcublas.so.13",
    )


@pytest.mark.parametrize(
    "env, reason", [(double(DOUBLE_INIT_ERROR=34), "stub"), (double(CUDA_VISIBLE_DEVICES=""), "CUDA_VISIBLE_DEVICES")]
)
@pytest.mark.parametrize("verb", [["load"], ["run", "--"]])
def test_no_gpu_skips_or_fails(env, reason, verb):
    tool(*verb, launching(SOUND), env=env).expect(77, reason)
    tool(*verb, launching(SOUND), env=env | {"CUDA_PORTABLE_REQUIRE_GPU": "OFF"}).expect(77)
    tool(*verb, launching(SOUND), env=env | {"CUDA_PORTABLE_REQUIRE_GPU": "1"}).expect(1, reason)


@pytest.mark.parametrize(
    "names, flags, options, settings, code, message",
    [
        (SOUND, [], [], {"CUDA_FORCE_PTX_JIT": 1}, 0, "loaded 1 kernel from sm_90"),
        (SOUND, [], ["--jit"], {"CUDA_DISABLE_PTX_JIT": 1}, 0, "from compute_90"),
        (SOUND, [], [], {"DOUBLE_KERNELS": 3}, 0, "loaded 3 kernels"),
        (SOUND, [], [], {"DOUBLE_FUNCTION_ERROR": 218}, 1, "error 218"),
        (SOUND, [], [], {"DOUBLE_GPUS": "90,90,75"}, 1, r"Double 90 \(9.0\) loaded(.|\n)*does not load on Double 75"),
        (SOUND, [], [], {"DOUBLE_CUDA": 12080}, 1, "error 35"),
        (SOUND, ["-rdc=true"], ["--jit"], {}, 0, "from compute_90"),
        ("sm_80", ["-rdc=true"], [], {}, 1, "error 500"),
        ("sm_90", [], ["--jit"], {}, 1, "error 209"),
        ("sm_90", [], [], {"DOUBLE_IGNORES_CUBINS": 1}, 1, "bug in CudaPortable(.|\n)*send us"),
        ("sm_90 compute_120", [], ["--jit"], {"CUDA_PORTABLE_REQUIRE_GPU": 1}, 77, "newer than this GPU(.|\n)*PTX 90"),
    ],
)
def test_load(names, flags, options, settings, code, message):
    tool("load", compiled(names, *flags), *options, env=double(**settings)).expect(code, message)


@pytest.mark.parametrize("mode", ["none", "speed", "size"])
def test_a_kernel_that_the_jit_leaves_out_is_missed(mode):
    def load(second):
        flags = ["-dc", f"--compress-mode={mode}"]
        objects = [
            compiled("sm_80 compute_80", *flags, name="a.o"),
            compiled(second, *flags, source=SOURCES["solve.cu"], name="b.o"),
        ]
        return tool("load", "--jit", compiled("sm_80", source=None, inputs=objects), env=double())

    load("sm_80").expect(
        1, "does not load on Double 90.*error 500", "Not loaded: .*solve", absent="bug in CudaPortable"
    ).raises("load-failed")
    load("sm_80 compute_80").expect(0, "loaded 2 kernels from compute_80")


def test_older_drivers():
    tool("load", compiled(SOUND, toolkit="12.0"), env=double("before_r550", DOUBLE_CUDA=12020)).expect(
        0, "loaded 1 kernel"
    )
    tool("load", "--jit", compiled(SOUND, toolkit="13.2"), env=double()).expect(77, "newer than this driver")
    tool("run", "--", "true", env=double(DOUBLE_CUDA=12020)).expect(0, "Not watched").raises("not-watched")


@pytest.mark.parametrize(
    "script, code, message",
    [
        ("echo out; echo err >&2", 0, "out(.|\n)*err"),
        ("exit 77", 1, "code 77"),
        ("kill -SEGV $$", 1, "signal 11"),
        ("sleep 60 & sleep 60", 1, "timed out"),
    ],
)
def test_run_judges_the_process(script, code, message):
    tool("run", "--timeout", 2 if "sleep" in script else 60, "--", "sh", "-c", script, env=double()).expect(
        code, message
    )


def test_run_sets_the_environment():
    tool("run", "--jit", "--", "env", env=double(CUDA_DISABLE_PTX_JIT=1)).expect(
        0, "CUDA_FORCE_PTX_JIT=1\n", "CUDA_CACHE_DISABLE=1", absent="CUDA_DISABLE_PTX"
    )
    tool("run", "--", "env", env=double(CUDA_FORCE_JIT=1)).expect(0, absent="_JIT=1")
    tool("run", "--", "no-such-program", env=double()).expect(2, "no such program")


def test_an_unchecked_launch_fails():
    main = "int main() { launch_own(); }"
    tool("run", "--", launching("sm_80", main), env=double()).expect(1, "kernel own failed to load: error 209")
    tool("run", "--", launching(SOUND, main), env=double()).expect(0)


def test_a_name_that_the_log_cut_short_is_completed():
    line = "[0][1][CUDA][E] Kernel (_Z3ow[0][1][CUDA][E] Returning 222 (X) from cuLibraryGetKernel"
    write_log = f'echo "{line}" > $CUDA_LOG_FILE'
    tool("run", "--code", launching(SOUND), "--", "sh", "-c", write_log, env=double()).expect(
        1, "kernel own failed to load: error 222"
    )


def test_nothing_passes_without_jit():
    tool("run", "--jit", "--", launching(SOUND), env=double()).expect(
        0, "own ran compute_90", "forced with CUDA_FORCE_PTX_JIT"
    )
    tool("run", "--jit", "--", launching(SOUND, "int main() {}"), env=double()).expect(1, "nothing was JITted")
    tool("run", "--jit", "--", launching("sm_90"), env=double()).expect(1, "cannot be JITted")


def test_a_vendor_library_opened_at_run_time():
    blas = f'(int (*)())dlsym(dlopen("{vendor_library()}", RTLD_NOW), "launch_blas")'
    main = f"int main() {{ return launch_own() + ({blas})(); }}"
    tool("run", "--jit", "--", launching(SOUND, main), env=double()).expect(
        0, "own ran compute_90\nblas ran sm_90", "only your cubins"
    )


@pytest.mark.parametrize("ending", ["time-out", "kill"])
def test_temporary_files_are_removed(tmp_path, ending):
    sleeper = launching(
        SOUND, '#include <unistd.h>\nint main() { printf("%d\\n", getpid()); fflush(stdout); sleep(100); }'
    )
    command = [TOOL, "run", "--as", "80", "--timeout", "2" if ending == "time-out" else "100", "--", sleeper]
    with subprocess.Popen(
        command, env=environment(double(TMPDIR=tmp_path)), stdout=subprocess.PIPE, stdin=subprocess.DEVNULL
    ) as process:
        assert process.stdout.readline() and list(tmp_path.iterdir())
        if ending == "kill":
            process.send_signal(signal.SIGKILL)
        process.stdout.read()
    for _ in range(200):
        if not list(tmp_path.iterdir()):
            break
        time.sleep(0.05)
    assert not list(tmp_path.iterdir()) and sleeper.exists()


def test_progress_shows_on_a_terminal_only():
    slow = compiled(
        SOUND,
        source=None,
        inputs=[compiled(SOUND, "-c", name="a.o"), compiled(SOUND, "-c", source=launcher("other"), name="b.o")],
    )
    tool("load", slow, env=double(DOUBLE_DELAY_MS=600)).expect(0, absent="Loading")
    ours, theirs = pty.openpty()
    subprocess.run(
        [TOOL, "load", slow], env=environment(double(DOUBLE_DELAY_MS=600)), stdout=theirs, stderr=theirs, check=True
    )
    assert b"Loading 2 of 2" in os.read(ours, 4096)


def test_ptxas(tmp_path):
    ptxas = ["--ptxas", nvcc().with_name("ptxas")]
    tool("ptxas", compiled("sm_90 compute_90"), *ptxas).expect(0, "sm_100: .* s", "sm_121", absent="sm_90:")
    tool("ptxas", compiled("sm_120 compute_120"), *ptxas).expect(77, "no GPU")
    tool("ptxas", compiled("sm_90 compute_90"), env={"PATH": tmp_path}).expect(77, "no ptxas")
    good = compiled("compute_90", "-fatbin", "--compress-mode=none").read_bytes()
    (tmp_path / "bad").write_bytes(good.replace(b"st.global", b"xx.global"))
    tool("ptxas", tmp_path / "bad", *ptxas).expect(1, "will not run on sm_100.*error 218")


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    build = Project(tmp_path_factory.mktemp("with space"), "gpu_tests/suite", f"-DVENDOR_LIBRARY={vendor_library()}")
    build.make().expect(0)
    return build


def test_the_registered_tests(suite):
    kinds = ["fatbin", "ptxas", "load", "load_jit", "run", "run_jit", "run_as_80", "run_as_90"]
    tests = suite.tests()
    assert {name for name in tests if name.startswith("app.")} == {f"app.{kind}" for kind in kinds}
    for kind in kinds:
        labels = next(each["value"] for each in tests[f"app.{kind}"]["properties"] if each["name"] == "LABELS")
        assert labels == ["cuda-portable"] + ["gpu"] * (kind not in ("fatbin", "ptxas"))
    before = (suite.binary / "app").read_bytes()
    unexpected = "Skipped|Not watched"
    suite.test(env=double()).expect(0, r'<a b><c;d><e"\$<><><\[f>', absent=unexpected)
    assert (suite.binary / "app").read_bytes() == before


@pytest.mark.parametrize("target, kernel", [("app", "own"), ("SHARED_lib", "solve"), ("STATIC_lib", "solve")])
def test_only_the_users_code_is_jitted_or_rehearsed(suite, target, kernel):
    suite.test("-R", f"{target}.run_jit", env=double()).expect(
        0, f"{kernel} ran compute_90", "blas ran sm_90", r"not yours \(libcublas.so.13\)"
    )
    suite.test("-R", f"{target}.run_as_80", env=double()).expect(
        0, f"{kernel} ran compute_80", "CUDA_PORTABLE_RUN_AS=80"
    )


def test_a_gpu_that_was_never_meant_skips(suite):
    suite.test("-R", "app.load$", env=double(DOUBLE_GPUS="90,75")).expect(0, absent="Skipped").raises("not-tested")
    suite.test("-R", "app.(load|run)$", env=double(DOUBLE_GPUS=75)).expect(0, "not among those", r"app.run \(Skipped\)")
    suite.test("-R", "app.load$", env=double(DOUBLE_GPUS=75, CUDA_PORTABLE_REQUIRE_GPU=1)).expect(
        None, "not among those"
    )
    suite.test("-R", "app.run_as_90", env=double(DOUBLE_GPUS=80)).expect(0, "own ran compute_80", absent="Skipped")
    suite.test("-R", "app.load$", env=double(DOUBLE_IGNORES_CUBINS=1)).expect(
        None, "was promised a cubin", "bug in CudaPortable"
    ).raises("prediction-wrong")


def test_installed_tests_need_no_build_tree(suite, tmp_path):
    # Installed tests look for ptxas on PATH, where a toolkit that scripts/bootstrap brought is not.
    with_ptxas = f"{os.environ['PATH']}:{nvcc().parent}"
    run("cmake", "--install", suite.binary, "--prefix", tmp_path / "staged").expect(0)
    (tmp_path / "staged/tests").rename(tmp_path / "node")
    suite.binary.rename(suite.binary.with_name("away"))
    try:
        run("ctest", "--test-dir", tmp_path / "node", "-V", "-j2", env=double(PATH=with_ptxas)).expect(
            0, "out of 16", "solve ran compute_80", absent="Skipped"
        )
    finally:
        suite.binary.with_name("away").rename(suite.binary)


def test_hidden_jit_fails(project):
    build = project("gpu_tests/hidden_jit")
    build.make().expect(0, "warning: .*H100").raises("would-jit")
    for kind in ("load", "run"):
        build.test("-R", f"app.{kind}$", env=double()).expect(None, "libsolver.a").raises("would-jit")
        build.test("-R", f"app.{kind}$", env=double(DOUBLE_GPUS=80)).expect(0, absent="Skipped")
        build.test("-R", f"app.{kind}$", env=double(DOUBLE_GPUS=100)).expect(0, absent="Skipped")


def test_gpus_are_shared_and_launchers_used(project):
    build = project("gpu_tests/shared_gpus")
    build.make().expect(0)
    build.test("-R", r"\.run$", "-j3", env=double(DOUBLE_GPUS="90,90,90", CUDA_VISIBLE_DEVICES="2,1")).expect(
        0, "on 2 ", "on 1 ", absent="on 0"
    )
    build.configure("-DCUDA_PORTABLE_LAUNCHER=env LAUNCHED=yes", "-DCUDA_PORTABLE_REQUIRE_GPU=ON").expect(0)
    build.test("-R", r"a\.run$", env=double()).expect(0, "on  yes")
    build.test("-R", r"a\.load$", env=double(DOUBLE_INIT_ERROR=100)).expect(None, "CUDA_PORTABLE_REQUIRE_GPU")
