"""Under `cuda-portable run --as`, holds each test to what its own launches did. Anywhere else it does nothing."""

import importlib
import os
import sys


def pytest_configure(config: object) -> None:
    if "CUDA_PORTABLE_RUN_AS" not in os.environ or "CUDA_PORTABLE_AUDIT" not in os.environ:
        return
    # The tool that is running brings the code that talks to it, and PYTHONPATH may since have been replaced.
    folder = os.path.join(os.environ["CUDA_PORTABLE_AUDIT"], "python")
    if os.path.isdir(folder):
        sys.path.append(folder)
        importlib.import_module("_cuda_portable_pytest").pytest_configure(config)
