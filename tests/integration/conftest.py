import functools
import importlib
import shutil
import sys

import pytest

pytest.register_assert_rewrite("harness")
from harness import PREFIX, ROOT, Project, run  # noqa: E402

from shipped import assembled, kernel, library  # noqa: E402


@pytest.fixture
def project(tmp_path):
    return functools.partial(Project, tmp_path)


@pytest.fixture(scope="module")
def good():
    return library("sm_80 sm_90").read_bytes()


@pytest.fixture(scope="module")
def bad():
    return library("sm_80", "forgotten").read_bytes()


def pytest_sessionfinish(session, exitstatus):
    """CTest must not call a suite passed in which nothing could run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus == 0 and not reporter.stats.get("passed"):
        session.exitstatus = 77


@pytest.fixture
def module(tmp_path):
    """The bytes of a library with one container for each 'images: kernel'."""

    def make(*containers, soname="libplain.so", needs=()):
        sections = [kernel(*(part.strip() for part in each.split(":"))) for each in containers]
        path = assembled(tmp_path, sections, soname)
        if needs:
            stubs = [assembled(tmp_path, [], name) for name in needs]
            assembled(tmp_path, sections, soname)
            run("c++", "-shared", tmp_path / "data.s", "-Wl,--no-as-needed", *stubs, "-o", path).expect(0)
        return path.read_bytes()

    return make


@pytest.fixture
def python_module(tmp_path, monkeypatch):
    """Laid out as in the wheel, which takes minutes to build; tests/release tries the wheel itself."""
    package = shutil.copytree(ROOT / "python/cuda_portable", tmp_path / "site/cuda_portable")
    for name in ("bin", "share"):
        (package / name).symlink_to(PREFIX / name)
    monkeypatch.syspath_prepend(package.parent)
    monkeypatch.chdir(tmp_path)
    yield importlib.import_module("cuda_portable")
    for name in [name for name in sys.modules if name.startswith("cuda_portable")]:
        del sys.modules[name]
