"""Asks cuda-portable whether CUDA software runs on a GPU and a driver, and returns its answer as data."""

from ._commands import CudaPortableError, check, find, supports
from ._paths import cmake_dir, tool_path
from .reports import CheckReport, FindReport, SupportsReport

__all__ = [
    "CheckReport",
    "CudaPortableError",
    "FindReport",
    "SupportsReport",
    "check",
    "cmake_dir",
    "find",
    "supports",
    "tool_path",
]
