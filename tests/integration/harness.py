"""Runs the installed package with real nvcc, CMake and CTest."""

import atexit
import functools
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["CUDA_PORTABLE_TEST_BUILD"]).absolute()
PREFIX = BUILD / "tests/prefix"
PACKAGE = PREFIX / "share/cmake/CudaPortable"
# scripts/platforms names a tool for another system here, or a script that runs one.
TOOL = Path(os.environ.get("CUDA_PORTABLE_TEST_TOOL") or PREFIX / "bin/cuda-portable")
# Set only where the tool is the one for Windows, under Wine.
WINDOWS_PACKAGE = os.environ.get("CUDA_PORTABLE_TEST_WINDOWS_PACKAGE")
PROJECTS = ROOT / "tests/projects"
CACHE = BUILD / "tests/cache"
NEWEST_CMAKE = ROOT / ".deps/newest-cmake/bin/cmake"
DEFAULT_CMAKE = NEWEST_CMAKE if os.environ.get("WITH_NEWEST_CMAKE") else "cmake"
WITH_SINGLE_FILE = "CUDA_PORTABLE_TEST_SINGLE_FILE" in os.environ
KERNEL = "__global__ void NAME(int* out) { *out = 1; }\nvoid launch_NAME() { NAME<<<1, 1>>>(nullptr); }\n"
SOURCES = {path.name: path.read_text() for path in (PROJECTS / "sources").iterdir()}


class Result:
    def __init__(self, process):
        self.code, self.stdout, self.text = process.returncode, process.stdout, process.stdout + process.stderr

    def expect(self, code, *patterns, absent=None):
        """`code` None stands for any failure."""
        assert self.code != 0 if code is None else self.code == code, self.text
        for pattern in patterns:
            assert re.search(pattern, self.text), f"no {pattern!r} in:\n{self.text}"
        assert not (absent and re.search(absent, self.text)), self.text
        return self

    def raises(self, *codes):
        """Findings of these codes are in the report, whether it is text, JSON or SARIF."""
        for code in codes:
            assert re.search(rf'\[{code}]|"(code|ruleId)": "{code}"', self.text), f"no {code} in:\n{self.text}"
        return self

    @property
    def json(self):
        assert self.stdout, f"no report, and exit code {self.code}:\n{self.text}"
        return json.loads(self.stdout)


def environment(extra=None):
    inherited = {k: v for k, v in os.environ.items() if not re.match("CUDA(?!_HOME)|NVCC_|CTEST_|CMAKE_GEN", k)}
    inherited["XDG_CACHE_HOME"] = str(CACHE / "home")
    return inherited | {k: str(v) for k, v in (extra or {}).items()}


def run(*command, env=None, cwd=None):
    return Result(
        subprocess.run(
            [str(word) for word in command],
            env=environment(env),
            cwd=cwd,
            text=True,
            errors="replace",
            capture_output=True,
            stdin=subprocess.DEVNULL,
            timeout=900,
        )
    )


def tool(*arguments, **options):
    return run(TOOL, *arguments, **options)


def double(era="current", **settings):
    """The environment in which the driver's test double is the driver."""
    if "CUDA_PORTABLE_TEST_TOOL" in os.environ and not (BUILD / "tests/double").exists():
        pytest.skip("the driver's test double is not built for this tool")
    return {"LD_LIBRARY_PATH": BUILD / "tests/double" / era, "ASAN_OPTIONS": "detect_leaks=0"} | settings


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def on_path(*folders):
    return {"PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]])}


@functools.cache
def single_file():
    """In a folder where find_package takes it for the package."""
    folder = BUILD / "tests/single-file" / str(os.getpid())
    folder.mkdir(parents=True, exist_ok=True)
    atexit.register(shutil.rmtree, folder)
    run("cmake", f"-DOUTPUT={folder}/CudaPortable.cmake", "-P", ROOT / "cmake/build/SingleFile.cmake").expect(0)
    (folder / "CudaPortableConfig.cmake").write_text('include("${CMAKE_CURRENT_LIST_DIR}/CudaPortable.cmake")')
    return folder / "CudaPortable.cmake"


def adoption_file():
    return single_file() if WITH_SINGLE_FILE else PACKAGE / "CudaPortableAdopt.cmake"


def not_on_windows(reason):
    return pytest.mark.skipif(bool(WINDOWS_PACKAGE), reason=f"not on Windows: {reason}")


def images(path):
    return set(tool("inspect", "--json", path).expect(0).json["files"][0]["images"])


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed; scripts/bootstrap matrix brings it")


@functools.cache
def nvcc(version="13.0"):
    for path in (shutil.which("nvcc"), ROOT / ".deps/toolkits" / version / "bin/nvcc"):
        if path and Path(path).exists() and f"release {version}," in run(path, "--version").text:
            return Path(path)
    return pytest.skip(f"nvcc {version} is not installed; scripts/bootstrap matrix brings it")


def nvcc_for_tool():
    """One that the tool can start: Wine has nvcc.exe on its PATH."""
    return "nvcc" if WINDOWS_PACKAGE else nvcc()


@functools.cache
def toolkit_folder():
    """As nvcc itself says: the nvcc on PATH may be a script that lies elsewhere."""
    steps = run(nvcc(), "--dryrun", "-c", "k.cu").expect(0).text
    return Path(re.search(r"_HERE_=(.*)", steps)[1]).resolve().parent


def gencode(names):
    """'sm_90:compute_80' is an sm_90 cubin made from compute_80."""
    for name in names.split():
        code, _, source = name.partition(":")
        yield f"-gencode=arch={source or 'compute_' + code.split('_')[1]},code={code}"


def compiled(names, *flags, source=SOURCES["main.cu"], toolkit="13.0", inputs=(), name="out"):
    """Builds with nvcc alone, once for each distinct command."""
    command = [nvcc(toolkit), *gencode(names), *flags, *inputs]
    folder = CACHE / hashlib.md5(repr((command, source, name)).encode()).hexdigest()
    if not folder.exists():
        partial = folder.with_suffix(f".{os.getpid()}")
        partial.mkdir(parents=True, exist_ok=True)
        (partial / "k.cu").write_text(source or "")
        run(*command, *(["k.cu"] if source else []), "-o", name, cwd=partial).expect(0)
        if not folder.exists():
            partial.rename(folder)
    return folder / name


def defines(**arguments):
    """-D options that hold CMake lists, from arguments as a call would spell them: PLAN='GPUS "H100 NVL" T4'."""
    return [f"-D{name}={';'.join(shlex.split(text))}" for name, text in arguments.items()]


class Project:
    """A copy of a folder in tests/projects, or a folder elsewhere in place. The options go to every configure.

    Unless `fresh`, the compilers' identities come from an earlier configure, which saves seconds a case.
    """

    def __init__(self, folder, source, *options, toolkit="13.0", cmake=DEFAULT_CMAKE, generator="Ninja", fresh=False):
        self.source = source if isinstance(source, Path) else shutil.copytree(PROJECTS / source, folder / "source")
        self.binary = folder / "build"
        self.cmake = Path(program(str(cmake)))
        self.options = ["-G", generator]
        if toolkit:
            self.options.append(f"-DCMAKE_CUDA_COMPILER={nvcc(toolkit)}")
        if not fresh:
            self.reuse_compiler_checks()
        if WITH_SINGLE_FILE:
            # An adopted project never looks for the package.
            self.options += [f"-DCudaPortable_DIR={single_file().parent}", "--no-warn-unused-cli"]
        self.options += [f"-DCMAKE_PREFIX_PATH={PREFIX}", *options]

    def reuse_compiler_checks(self):
        seed = CACHE / ("seed-" + hashlib.md5(repr((self.cmake, self.options)).encode()).hexdigest())
        if not seed.exists():
            partial = seed.with_suffix(f".{os.getpid()}")
            run(self.cmake, "-S", PROJECTS / "seed", "-B", partial, *self.options).expect(0)
            if not seed.exists():
                partial.rename(seed)
        for known in seed.glob("CMakeFiles/[0-9]*/*.cmake"):
            target = self.binary / known.relative_to(seed)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(known, target)
        names = "CUDA_ARCHITECTURES|PLATFORM_INFO_INITIALIZED|EXECUTABLE_FORMAT|OBJDUMP|STRIP"
        kept = re.findall(
            rf"(?m)^(?://CUDA architectures\n)?CMAKE_(?:{names}):.*\n", (seed / "CMakeCache.txt").read_text()
        )
        (self.binary / "CMakeCache.txt").write_text("".join(kept))

    def configure(self, *options, env=None):
        return run(self.cmake, "-S", self.source, "-B", self.binary, *self.options, *options, env=env)

    def build(self, *options, env=None):
        return run(self.cmake, "--build", self.binary, *options, env=env)

    def make(self, *options):
        self.configure("-Werror=dev", *options).expect(0)
        return self.build()

    def test(self, *options, env=None):
        return run(self.cmake.with_name("ctest"), "--test-dir", self.binary, "-V", *options, env=env)

    def tests(self):
        return {
            test["name"]: test
            for test in run(self.cmake.with_name("ctest"), "--test-dir", self.binary, "--show-only=json-v1").json[
                "tests"
            ]
        }
