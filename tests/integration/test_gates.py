"""What a team needs to live with `check`, `supports` and `diff` in CI."""

import json

import pytest
from harness import ROOT, tool
from reports import report, validate

from shipped import assembled, kernel, library, saved, written, zipped


@pytest.fixture
def package(tmp_path):
    members = {"good.so": library("sm_80 sm_90"), "lib/old.so": library("sm_80", "forgotten")}
    return written(tmp_path / "pkg", {name: path.read_bytes() for name, path in members.items()})


@pytest.mark.parametrize("command", ["check", "supports"])
def test_exclude(tmp_path, package, command):
    wheel = saved(
        tmp_path, zipped({str(path.relative_to(package)): path.read_bytes() for path in package.rglob("*.so")})
    )
    for path in (package, wheel):
        for pattern in ("old.so", "lib", "lib/", "*/old.*", "lib/o*", "/lib"):
            tool(command, path, "--gpu", "H100", "--exclude", pattern).expect(0)
        for pattern in ("old", "ib", "/old.so", "*test_exclude*"):
            tool(command, path, "--gpu", "H100", "--exclude", pattern).expect(1)
    tool(command, "pkg", "--gpu", "H100", "--exclude", "pkg/lib/*", cwd=tmp_path).expect(0)
    tool(command, package / "good.so", "--exclude", "*.so").expect(2, "leaves none")


@pytest.mark.parametrize("command", ["check", "supports"])
def test_a_baseline_accepts_what_it_lists_and_no_more(tmp_path, package, command):
    known = tmp_path / "known.json"

    def gate(path=package, gpus="H100"):
        return tool(command, path, "--gpu", gpus, "--baseline", known)

    gate().expect(2, "cannot open this baseline")
    tool(command, package, "--gpu", "H100", "--write-baseline", known).expect(0)
    assert [row["file"] for row in validate("baseline", json.loads(known.read_text()))["accepted"]] == ["lib/old.so"]
    gate().expect(0, "accepts 1 finding[.]")
    gate(gpus="H100,B200").expect(1, "B200")
    old = (package / "lib/old.so").read_bytes()
    gate(saved(tmp_path, zipped({"good.so": (package / "good.so").read_bytes(), "lib/old.so": old}), "2.whl")).expect(0)
    gate(written(package, {"new.so": old})).expect(1, "new.so", absent="old.so +(will|: )")
    (package / "new.so").unlink()
    gate(written(package, {"lib/old.so": library("sm_80", "another").read_bytes()})).expect(1, "another")
    (package / "lib/old.so").unlink()
    gate().expect(0, "lists 1 not found here")
    known.write_text('{"schema": 1, "accepted": [{}]}')
    gate().expect(2, "not a baseline")
    tool(command, package, "absent", "--gpu", "H100", "--write-baseline", known).expect(2, "no baseline is written")
    assert known.read_text() == '{"schema": 1, "accepted": [{}]}'


def test_many_containers_with_one_cause(tmp_path):
    many = [kernel("sm_80", "solve")] * 30
    gate = ["check", assembled(tmp_path, many), "--gpu", "H100"]
    assert tool(*gate).expect(1, "And 29 more fatbins").stdout.count("holds only") == 1
    assert tool(*gate, "--verbose").stdout.count("holds only") == 30
    tool(*gate, "--write-baseline", tmp_path / "known").expect(0)
    assembled(tmp_path, [*many, kernel("sm_80", "fast")])
    tool(*gate, "--baseline", tmp_path / "known").expect(1)


def test_diff_for_named_gpus_with_a_baseline(tmp_path):
    old, new = library("sm_75 sm_80 compute_80"), library("sm_80 compute_80")
    assert [row["gpu"] for row in report("diff", old, new, "--gpu", "A100,V100", code=0)["gpus"]] == ["A100", "V100"]
    tool("diff", old, new, "--gpu", "T4", "--format", "markdown").expect(1, r"\| T4 \| 7.5 \| cubin.*\| lost \|")
    tool("diff", old, new, "--gpu", "V100").expect(1, "runs on a named GPU").raises("no-device-code")
    tool("diff", old, new, "--write-baseline", tmp_path / "known").expect(0)
    tool("diff", old, new, "--baseline", tmp_path / "known").expect(0, "accepts 1 finding")
    tool("diff", old, library("sm_80"), "--baseline", tmp_path / "known").expect(1, "H100").raises("gpu-lost")
    floors = ["diff", library("sm_80", toolkit="12.9"), library("sm_80")]
    tool(*floors, "--gpu", "A100@535").expect(1, "is lost")
    tool(*floors, "--gpu", "A100@580").expect(0, "warning: .* loses drivers").raises("floor-raised")


@pytest.mark.parametrize("command, code", [("check", "no-image"), ("supports", "no-general-code")])
def test_sarif_and_annotations(tmp_path, command, code):
    saved(tmp_path, zipped({"p/50%\n::old.so": library("sm_80").read_bytes()}), "a b,c.whl")
    gate = [command, tmp_path / "a b,c.whl", "absent", "--gpu", "H100", "--format"]
    (found,) = tool(*gate, "sarif", cwd=tmp_path).expect(2).json["runs"]
    assert [(each["ruleId"], each["level"]) for each in found["results"]] == [(code, "error"), ("unreadable", "error")]
    assert found["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b%2Cc.whl"
    first, second = tool(*gate, "github", cwd=tmp_path).stdout.splitlines()
    assert first.startswith(f"::error file=a b%2Cc.whl,title={code}::") and "50%25" in first and "%0AFix" in first
    assert second.startswith("::error file=absent,")


def test_every_report_has_a_schema(tmp_path, package):
    report("inspect", package, "absent", "--kernels", code=2)
    report("check", package)
    report("diff", package, "absent", code=2)
    report("fleet", saved(tmp_path, b"name, driver_version\nTesla T4, 535.104.05\n"), code=0)
    whole = report("supports", package, "--gpu", "A100@535,H100", code=1)
    whole["gpus"][0]["supported"] = "partial"
    with pytest.raises(pytest.importorskip("jsonschema").ValidationError):
        validate("supports", whole)


@pytest.mark.parametrize("kind", ["check", "inspect", "diff", "fleet"])
def test_reports_of_the_first_release_are_valid(kind):
    assert validate(kind, json.loads((ROOT / f"tests/data/released-reports/{kind}.json").read_text()))["schema"] == 1
