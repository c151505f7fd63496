"""The manual against the sources."""

import re

from harness import ROOT, tool

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]


def test_the_page_of_findings_is_current():
    assert (ROOT / "docs/findings.md").read_text() == tool("findings").stdout, (
        "cuda-portable findings > docs/findings.md"
    )


def test_every_code_is_raised_by_a_test():
    tests = "".join(path.read_text() for path in (ROOT / "tests").glob("[iu]*/*[_.]*") if path.is_file())
    asserted = re.findall(r"raises\(([^)]*)\)", tests)
    named = set(re.findall(r'"([a-z-]+)"', str(asserted)))
    assert set(re.findall(r"(?m)^\| `([a-z-]+)`", tool("findings").stdout)) - named - {"summary"} == set()


def test_a_repeated_call_depends_on_every_variable_of_the_manual():
    table = (ROOT / "docs/cmake.md").read_text().split("## Variables")[1].split("\n## ")[0]
    key = (ROOT / "cmake/Modules/detail/core/repeats.cmake").read_text()
    assert set(re.findall(r"CUDA_PORTABLE_\w+", table)) == set(re.findall(r"\$\{(CUDA_PORTABLE_\w+)", key))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?s)```.*?```", "", page.read_text()))
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\]\(docs/([^)#]+)", (ROOT / "README.md").read_text()))
    assert {page.name for page in (ROOT / "docs").glob("*.md")} <= linked


def test_every_command_and_option_is_in_the_manual():
    manual = " ".join(page.read_text() for page in PAGES)
    commands = re.findall(r"(?m)^  ([a-z][a-z-]+)  ", tool("--help").expect(0).stdout)
    assert len(commands) > 10
    assert [name for name in commands if f"`{name}" not in (ROOT / "docs/tool.md").read_text()] == []
    # Only the CMake functions call `verify`.
    helps = [tool(name, "--help").expect(0).stdout for name in commands if name != "verify"]
    options = set(re.findall(r"--[a-z][a-z-]+", " ".join(helps)))
    assert options - set(re.findall(r"--[a-z][a-z-]+", manual)) == set()
