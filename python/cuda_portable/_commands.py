from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from typing import Union, cast

from ._paths import tool_path
from .reports import CheckReport, FindReport, SupportsReport

PathLike = Union[str, "os.PathLike[str]"]


class CudaPortableError(Exception):
    """The question was not understood, or a file could not be read. Software that does not run is no such error."""


def supports(
    *paths: PathLike,
    gpus: str | Iterable[str] = (),
    driver: str | None = None,
    exclude: str | Iterable[str] = (),
    baseline: PathLike | None = None,
    resolve: str | Iterable[str] = (),
    requirement_files: PathLike | Iterable[PathLike] = (),
    require_gpu_code: bool = False,
    options: Iterable[str] = (),
) -> SupportsReport:
    """Whether wheels, environments or container images run on the GPUs; with no input, this Python's environment.

    `resolve` and `requirement_files` stand for all that this Python's pip would install. Each GPU's `packages` has an
    answer for each package. `options` holds further options of `cuda-portable supports`, such as ["--preset", "aws"].
    """
    if isinstance(requirement_files, (str, os.PathLike)):
        requirement_files = [os.fspath(requirement_files)]
    files = [os.fspath(file) for file in requirement_files]
    for_pip = [*_repeated("--resolve", resolve), *_repeated("-r", files)]
    if not paths and not for_pip and sys.prefix != sys.base_prefix:
        paths = (sys.prefix,)
    words = [*for_pip, *["--require-gpu-code"] * require_gpu_code, *options]
    return cast(SupportsReport, _ask("supports", paths, gpus, driver, exclude, baseline, words))


def find(
    requirement: str, *, gpus: str | Iterable[str] = (), driver: str | None = None, options: Iterable[str] = ()
) -> FindReport:
    """The newest release that runs on the GPUs, in `found`, and the report on it."""
    return cast(FindReport, _ask("supports", (), gpus, driver, (), None, ["--find", requirement, *options]))


def check(
    *paths: PathLike,
    gpus: str | Iterable[str] = (),
    driver: str | None = None,
    exclude: str | Iterable[str] = (),
    baseline: PathLike | None = None,
    require_gpu_code: bool = False,
    options: Iterable[str] = (),
) -> CheckReport:
    """What the driver would do with each binary under the paths.

    `options` holds further options of `cuda-portable check`, such as ["--require-ptx"].
    """
    return cast(
        CheckReport,
        _ask("check", paths, gpus, driver, exclude, baseline, [*["--require-gpu-code"] * require_gpu_code, *options]),
    )


def _repeated(option: str, values: str | Iterable[str]) -> list[str]:
    return [word for value in ([values] if isinstance(values, str) else values) for word in (option, value)]


def _ask(
    command: str,
    paths: Iterable[PathLike],
    gpus: str | Iterable[str],
    driver: str | None,
    exclude: str | Iterable[str],
    baseline: PathLike | None,
    options: Iterable[str],
) -> object:
    words = [str(tool_path()), command, "--json", *_repeated("--gpu", gpus), *_repeated("--exclude", exclude), *options]
    if driver is not None:
        words += ["--driver", driver]
    if baseline is not None:
        words += ["--baseline", os.fspath(baseline)]
    # A path is never an option, nor standard input.
    words += [os.path.join(".", path) if os.fspath(path).startswith("-") else os.fspath(path) for path in paths]
    environment = {"CUDA_PORTABLE_PYTHON": sys.executable, **os.environ}
    done = subprocess.run(
        words, env=environment, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode not in (0, 1):
        raise CudaPortableError(done.stderr.strip() or f"cuda-portable ended with status {done.returncode}")
    return json.loads(done.stdout)
