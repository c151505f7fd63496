"""Reports for people, and diff."""

import os
import pty
import struct
import subprocess

import pytest
from harness import TOOL, WINDOWS_PACKAGE, environment, program, tool

from shipped import assembled, fatbin, kernel, library, saved, zipped


def test_the_table_names_a_shared_place_once(tmp_path):
    (tmp_path / "dist").mkdir()
    for name in ("a.whl", "ab.whl"):
        saved(
            tmp_path,
            zipped({"p/one.so": library("sm_80").read_bytes(), "p/two.so": library("sm_75").read_bytes()}),
            "dist/" + name,
        )
    tool("check", tmp_path / "dist", "--gpu", "A100").expect(1, "In dist +A100", r"(?m)^ *ab.whl!p/two.so +fail")
    tool("check", ".", "--gpu", "A100", cwd=tmp_path / "dist").expect(1, "File +A100", "In ./ab.whl!p/two.so:")
    tool("check", tmp_path / "dist/a.whl", "--gpu", "A100").expect(
        1, "In a.whl +A100", r"(?m)^ *p/one.so +cubin", absent="two.so:"
    )


def test_names_stay_text(tmp_path):
    nasty = b"<b>|*\x1b[2J"
    path = saved(
        tmp_path,
        fatbin("sm_80", "k" * len(nasty), "--compress-mode=none").replace(b"k" * len(nasty), nasty),
        "i.fatbin" if WINDOWS_PACKAGE else "<i>.fatbin",
    )
    for form in ("text", "json", "markdown", "html"):
        text = tool("check", path, "--gpu", "A100,H100", "--format", form).expect(1, "2J").stdout
        assert "\x1b" not in text and (form in ("text", "json") or ("<b>|" not in text and "<i>" not in text))
    tool("check", path, "--gpu", "T4", "--format", "html").expect(
        1,
        "GPU by driver",
        "Bytes by architecture",
        "Largest kernels",
        r"would use</h3>(.|\n)*sm_80",
        absent="<script|https?://",
    )


@pytest.mark.parametrize(
    "variables, coloured", [({"TERM": "xterm", "NO_COLOR": ""}, True), ({"TERM": "xterm", "NO_COLOR": "1"}, False)]
)
def test_colour(variables, coloured):
    ours, theirs = pty.openpty()
    subprocess.run(
        [TOOL, "check", library("sm_80"), "--gpu", "A100"], env=environment(variables), stdout=theirs, check=True
    )
    assert (b"\x1b[32mcubin" in os.read(ours, 4096)) == coloured


@pytest.mark.parametrize("size, warns", [(500 << 20, False), (512 << 20, True)])
def test_device_code_near_the_link_limit(tmp_path, size, warns):
    with open(tmp_path / "sparse", "wb") as file:
        for _ in range(3):
            file.write(
                struct.pack("<IHHQ", 0xBA55ED50, 1, 16, 64 + size) + struct.pack("<HHIQ12xI32x", 8, 0x101, 64, size, 80)
            )
            file.seek(size, os.SEEK_CUR)
        file.truncate()
    result = tool("check", tmp_path / "sparse", "--gpu", "A100")
    assert result.raises("near-link-limit") if warns else "2 GiB" not in result.text


def test_diff():
    old = library("sm_75 sm_80 compute_80")
    tool("diff", old, old).expect(0, absent="lost")
    tool("diff", old, library("sm_80 compute_80")).expect(1, r"T4 \(7.5\) is lost")
    gained = tool("diff", library("sm_80 compute_80"), old, "--json").expect(0).json
    assert [row["gpu"] for row in gained["gpus"] if row["change"] == "gained"] == ["T4"] and gained["bytes"][
        "new"
    ] > gained["bytes"]["old"]
    tool("diff", library("sm_80", toolkit="12.9"), library("sm_80")).expect(1, "needed 525.60.13, and needs 580.65.06")
    tool("diff", library("sm_80 sm_90 compute_80"), library("sm_80 compute_80")).expect(0, "H100 .* now JITs").raises(
        "now-jit"
    )
    tool("diff", old, program("true")).expect(1, "is lost")
    refusal = tool("diff", old, "missing", "--json").expect(2, "missing").json
    assert not refusal["ok"] and [file["path"] for file in refusal["unreadable"]] == ["missing"]


def test_diff_of_a_release_that_was_partial_already(tmp_path):
    def wheel(version, extension):
        members = {
            f"p-{version}/hopper.so": library("sm_90", "fast"),
            f"p-{version}/core.so": library("sm_80 sm_90"),
            f"p-{version}/extension.so": library(extension),
        }
        return saved(tmp_path, zipped({name: path.read_bytes() for name, path in members.items()}), f"{version}.whl")

    tool("diff", wheel(1, "sm_80 sm_90"), wheel(2, "sm_80 sm_90")).expect(0, absent="lost")
    tool("diff", wheel(1, "sm_80 sm_90"), wheel(2, "sm_90")).expect(
        1, r"A100 \(8.0\) is lost", "extension.so went from cubin to fail"
    )


def test_diff_within_a_file_that_was_partial_already(tmp_path):
    def release(name, *containers):
        return assembled(tmp_path, [kernel("sm_80 sm_90", "core"), kernel("sm_90", "fast"), *containers], name)

    old = release("old.so", kernel("sm_80 sm_90", "solve"))
    tool("diff", old, release("new.so", kernel("sm_90", "solve"))).expect(
        1, r"A100 \(8.0\) is lost to more", "It lost 1 kernel: solve"
    )
    tool("diff", old, release("new.so", kernel("sm_80 sm_90", "solve"), kernel("sm_90", "faster"))).expect(
        0, absent="lost"
    )
