import functools

import pytest

pytest.register_assert_rewrite("harness")
from harness import Project  # noqa: E402


@pytest.fixture
def project(tmp_path):
    return functools.partial(Project, tmp_path)


def pytest_sessionfinish(session, exitstatus):
    """CTest must not call a suite passed in which nothing could run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus == 0 and not reporter.stats.get("passed"):
        session.exitstatus = 77
