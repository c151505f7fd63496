"""The pytest plugin of `run --as`, which asks the tool about each phase of each test."""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import Any

import _cuda_portable_tool as tool
import pytest  # type: ignore[import-not-found, unused-ignore]


class Judge:
    def __init__(self, folder: str) -> None:
        self.folder = folder

    # As the outermost wrapper it sees an expected failure for what it is.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)  # type: ignore[untyped-decorator, unused-ignore]
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        report = (yield).get_result()
        answer = tool.ask(self.folder, tool.TEST_PHASE, report.when, report.outcome, item.nodeid)
        outcome, _, reason = answer.partition("\n")
        if outcome == "failed" and report.failed:
            report.sections.append(("cuda-portable", reason))
        elif outcome == "failed":
            report.outcome, report.longrepr = outcome, reason
        elif outcome == "skipped":
            path, line, _ = item.location
            report.outcome, report.longrepr = outcome, (path, (line or 0) + 1, f"Skipped: {reason}")


def pytest_configure(config: pytest.Config) -> None:
    if "CUDA_PORTABLE_AUDIT" in os.environ:
        config.pluginmanager.register(Judge(os.environ["CUDA_PORTABLE_AUDIT"]))
