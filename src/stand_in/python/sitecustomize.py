"""`run --as` puts this first on PYTHONPATH. It keeps PyTorch from attention kernels that are hollow on the real GPU."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType


def steer(torch: ModuleType) -> None:
    try:
        torch.backends.cuda.enable_mem_efficient_sdp(False)
    except AttributeError:
        return
    tool = importlib.import_module("_cuda_portable_tool")
    tool.ask(os.environ.get("CUDA_PORTABLE_AUDIT", ""), tool.STEERED)


class TorchFinder:
    """Finds nothing itself, and has `steer` follow the import of torch."""

    is_searching = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != "torch" or self.is_searching:
            return None
        self.is_searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.is_searching = False
        if spec is None or spec.loader is None:
            return spec
        execute = spec.loader.exec_module

        def execute_and_steer(module: ModuleType) -> None:
            execute(module)
            if module.__name__ == "torch":
                steer(module)

        spec.loader.exec_module = execute_and_steer  # type: ignore[method-assign]
        return spec


def run_the_hidden_sitecustomize() -> None:
    folders = [each for each in sys.path if not os.path.isfile(os.path.join(each, "_cuda_portable_tool.py"))]
    spec = PathFinder.find_spec("sitecustomize", folders)
    if spec is not None and spec.loader is not None:
        module = sys.modules["sitecustomize"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


if os.environ.get("CUDA_PORTABLE_STEER_ATTENTION"):
    sys.meta_path.insert(0, TorchFinder())
run_the_hidden_sitecustomize()
