"""The table [tool.cuda-portable], and the Python module."""

import json
import sys
import typing

import pytest
from harness import ROOT, run, tool

from shipped import library, written

TABLE = '[tool.cuda-portable]\ngpus = ["A100", "H100"]\ndriver = "580.65.06"\n'


@pytest.fixture
def folder(tmp_path):
    members = {"good.so": library("sm_80 sm_90"), "old.so": library("sm_80", "forgotten")}
    written(tmp_path / "dist", {name: path.read_bytes() for name, path in members.items()})
    (tmp_path / "pyproject.toml").write_text(TABLE)
    if "without toml++" in tool("settings", cwd=tmp_path).text:
        pytest.skip("the tool was built without toml++")
    return tmp_path


def asked(folder, *options):
    report = tool("supports", "good.so", "--json", *options, cwd=folder / "dist").json
    return [(row["gpu"], row["driver"]) for row in report["gpus"]]


def test_each_option_replaces_its_key(folder):
    assert asked(folder) == [("A100", "580.65.06"), ("H100", "580.65.06")]
    assert asked(folder, "--gpu", "L4") == [("L4", "580.65.06")]
    assert asked(folder, "--driver", "590") == [("A100", "590"), ("H100", "590")]
    assert asked(folder, "--gpu", "L4", "--no-pyproject") == [("L4", None)]
    assert asked(folder, "--preset", "cabeus-a100") == asked(folder, "--preset", "cabeus-a100", "--no-pyproject")
    tool("check", "dist", cwd=folder).expect(1, "note: defaults come from .*pyproject.toml", "old.so.* H100")
    tool("check", folder / "dist", "--pyproject", folder / "pyproject.toml").expect(1, "H100", absent="defaults")


def test_excluded_files_and_the_baseline(folder):
    (folder / "pyproject.toml").write_text(TABLE + 'exclude = ["old.so"]\n')
    tool("check", "dist", cwd=folder).expect(0)
    tool("check", "dist/good.so", "dist/old.so", "--exclude", "good.so", cwd=folder).expect(2, "leaves none")
    (folder / "pyproject.toml").write_text(TABLE + 'baseline = "known $;.json"\n')
    tool("check", ".", cwd=folder / "dist").expect(2, "cannot open this baseline")
    tool("check", "dist", "--write-baseline", "known $;.json", cwd=folder).expect(0)
    tool("check", ".", cwd=folder / "dist").expect(0)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        "[tool]\ncuda-portable = {gpus = 'a100, h100', driver = '580.65.06'}",
        '[project]\nreadme = """\n[tool.cuda-portable]\ngpus = ["T4"]\n"""\n\n'
        + TABLE.replace(', "H100"', ',  # old\n"H100",\n'),
    ],
)
def test_other_ways_to_write_it(folder, text):
    (folder / "pyproject.toml").write_bytes(text.encode())
    assert [(gpu.upper(), driver) for gpu, driver in asked(folder)] == [("A100", "580.65.06"), ("H100", "580.65.06")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('gpu = ["A100"]', ":2: unknown key 'gpu'"),
        ('gpus = ["A1000000"]', ":2: .*A1000000"),
        ("gpus = []", "names no GPU"),
        ("gpus = [8.0]", "gpus takes text"),
        ("driver = 550.120", "driver takes text"),
        ("gpus = [", "not TOML"),
        ("#" * 2**20, "larger than 1 MiB"),
    ],
    ids=range(7),
)
def test_mistakes(folder, line, cause):
    (folder / "pyproject.toml").write_text(f"[tool.cuda-portable]\n{line}\n")
    tool("check", "dist", cwd=folder).expect(2, cause)


def test_a_table_header_that_starts_with_no_key(folder):
    (folder / "pyproject.toml").write_text("[\x14]\n")
    tool("settings", cwd=folder).expect(2, "not TOML")


@pytest.mark.parametrize("letter", "éЖあﻼ")
def test_a_letter_is_not_white_space(folder, letter):
    (folder / "pyproject.toml").write_bytes(f'{TABLE}exclude = """\\\n  {letter}.so"""'.encode())
    assert tool("settings", cwd=folder).expect(0).json["exclude"] == [f"{letter}.so"]
    (folder / "pyproject.toml").write_bytes(f"{TABLE}{letter}".encode())
    tool("settings", cwd=folder).expect(2, ":4: not TOML")


def test_only_the_nearest_file_counts_and_only_if_it_names_us(folder):
    (folder / "dist/pyproject.toml").write_text("[tool.other]")
    assert tool("settings", cwd=folder / "dist").expect(0).json["file"] is None
    tool("settings", "--pyproject", folder / "dist/pyproject.toml").expect(2, "has no table")


def test_the_build_takes_its_gpus_from_the_table(project, folder):
    build = project("packaging/from_pyproject")
    (build.source / "pyproject.toml").write_text(TABLE)
    build.configure().expect(0, "A100", "H100", "580.65.06")
    build.configure("-DKEYWORDS=GPUS;T4").expect(0, "T4", absent="H100")
    (build.source / "pyproject.toml").write_text(TABLE.replace("gpus", "gpu"))
    build.configure("-DKEYWORDS=").expect(1, "unknown key 'gpu'")


def test_the_module_returns_reports_and_raises_only_for_bad_input(python_module, folder):
    module = python_module
    assert module.check("dist") == tool("check", "dist", "--json", cwd=folder).json
    assert not module.check("dist")["ok"] and module.check("dist", exclude="old.so")["ok"]
    assert not module.check("dist/good.so", options=["--require-ptx"])["ok"]
    (folder / "dist/old.so").rename(folder / "--json $x.so")
    rows = module.supports("--json $x.so", gpus=["A100", "H100"], driver="590")["gpus"]
    assert [(row["supported"], row["driver"]) for row in rows] == [("yes", "590"), ("no", "590")]
    with pytest.raises(module.CudaPortableError, match="absent"):
        module.supports(folder / "absent")
    assert (module.cmake_dir() / "CudaPortableConfig.cmake").exists()
    run(sys.executable, "-m", "cuda_portable", "check", "--gpu", "T4", "../dist", cwd=folder / "site").expect(1, "T4")


def keys_of_type(kind):
    if typing.is_typeddict(kind):
        return {key: keys_of_type(inner) for key, inner in typing.get_type_hints(kind).items()}
    return next((keys for inner in typing.get_args(kind) if (keys := keys_of_type(inner))), {})


def keys_of_schema(part, definitions):
    part = part.get("items", part)
    part = definitions[part["$ref"].split("/")[-1]] if "$ref" in part else part
    return {key: keys_of_schema(inner, definitions) for key, inner in part.get("properties", {}).items()}


@pytest.mark.parametrize("kind, name", [("check", "CheckReport"), ("supports", "FindReport")])
def test_the_modules_types_have_the_keys_of_the_schemas(python_module, kind, name):
    schema = json.loads((ROOT / f"schemas/{kind}.schema.json").read_text())
    assert keys_of_type(getattr(python_module, name)) == keys_of_schema(schema, schema["$defs"])
