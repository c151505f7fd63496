"""Other people's binaries: packages, other formats, reports, diff and limits."""
import io
import os
import pty
import re
import shutil
import struct
import subprocess
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest
from harness import KERNEL, TOOL, compiled, environment, images, program, run, tool


def library(names, kernel="solve", *flags, name="lib.so", **options):
    return compiled(names, "-shared", "-Xcompiler=-fPIC", "-cudart=none", *flags, source=KERNEL.replace("NAME", kernel), name=name, **options)


def fatbin(names, kernel="solve", *flags, **options):
    return compiled(names, "-fatbin", *flags, source=KERNEL.replace("NAME", kernel), **options).read_bytes()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members, compression, **options):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}", **options) as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def saved(tmp_path, content, name="input"):
    (tmp_path / name).write_bytes(content)
    return tmp_path / name


def verdicts(result):
    return {re.split("[/!]", file["path"])[-1]: [gpu["verdict"] for gpu in file["gpus"]] for file in result.json["files"]}


def conda_package(members):
    """CMake can write zstd, which Python 3.11 cannot."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in members.items():
            saved(Path(folder), content, Path(name).name)
        run("cmake", "-E", "tar", "cf", "pkg.tar.zst", "--zstd", *(Path(name).name for name in members), cwd=folder).expect(0)
        return zipped({"pkg.tar.zst": Path(folder, "pkg.tar.zst").read_bytes(), "metadata.json": b"{}"})


def debian_package(members):
    parts = {"debian-binary": b"2.0\n", "control.tar.gz": tarred({"control": b""}, "gz"), "data.tar.xz": tarred(members, "xz")}
    return b"!<arch>\n" + b"".join(f"{name:16}{0:<12}{0:<6}{0:<6}{100644:<8}{len(content):<10}`\n".encode() + content + b"\n" * (len(content) % 2)
                                   for name, content in parts.items())


PACKERS = {"wheel": zipped, "deb": debian_package, "conda": conda_package, "quick bzip2": lambda members: tarred(members, "bz2", compresslevel=1)} | {
    "tar." + kind: lambda members, kind=kind: tarred(members, kind) for kind in ("", "gz", "bz2", "xz")}


@pytest.mark.parametrize("kind", PACKERS)
def test_packages(tmp_path, kind):
    members = {"p/good.so": library("sm_80 sm_120").read_bytes(), "../../bad.so": library("sm_80", "forgotten").read_bytes(),
               "p/__init__.py": b"MZ = 1\n" * 9, "p/host.so": open(program("true"), "rb").read()}
    scratch = tmp_path / "a/b/tmp"
    scratch.mkdir(parents=True)
    check = ["check", saved(tmp_path, PACKERS[kind](members)), "--gpu", "RTX5090"]
    tool(*check, env={"TMPDIR": scratch}, cwd=scratch).expect(1, "bad.so holds only sm_80.*forgotten")
    assert verdicts(tool(*check, "--json")) == {"good.so": ["cubin"], "bad.so": ["fail"]}
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["input"]
    tool("check", saved(tmp_path, PACKERS[kind](members)[:4000]), "--gpu", "A100").expect(2, "truncated")


def test_damaged_packages(tmp_path):
    def check(content, **options):
        return tool("check", saved(tmp_path, content), "--gpu", "A100", **options)

    members = {name: fatbin("sm_80") for name in ("first", "second", "third")}
    wheel = zipped(members)
    check(wheel[:-30]).expect(2, "list of members is missing")
    check(wheel, env={"TMPDIR": tmp_path / "absent"}).expect(2, "No such file or directory. Set TMPDIR")
    second = wheel.index(b"second") + len("second")
    check(wheel[:second] + b"\xff" * 8 + wheel[second + 8:]).expect(2, "input!second: damaged", "first +cubin", "third +cubin")
    tar = tarred(members, "")
    end = tarfile.open(fileobj=io.BytesIO(tar)).getmembers()[-1].offset
    check(tar[:end]).expect(2, "no end mark")
    check(tar[:end] + bytes(1024)).expect(0)


def test_what_a_folder_passes_over(tmp_path):
    run("objcopy", "--only-keep-debug", library("sm_80"), tmp_path / "lib.debug").expect(0)
    saved(tmp_path, b".version 1.2\nof these notes", "notes.txt")
    saved(tmp_path, b"// A long licence\n" * 1000 + compiled("compute_80", "-ptx").read_bytes(), "licensed.ptx")
    assert verdicts(tool("check", tmp_path, "--gpu", "A100", "--json").expect(0)) == {"licensed.ptx": ["jit"]}
    tool("check", tmp_path / "lib.debug", "--gpu", "A100").expect(2, "debug symbols")


def test_folders(tmp_path):
    (tmp_path / "sub").mkdir()
    good = saved(tmp_path, library("sm_80").read_bytes(), "sub/good.so")
    saved(tmp_path, good.read_bytes()[:5000], "cut.so")
    saved(tmp_path, b"notes", "README")
    (tmp_path / "sub/alias.so").symlink_to("good.so")
    (tmp_path / "sub/loop").symlink_to("..")
    (tmp_path / "dangling").symlink_to("nowhere")
    os.mkfifo(tmp_path / "pipe")
    result = tool("check", tmp_path, good, "--gpu", "A100", "--json").expect(2, "cut.so: truncated")
    assert verdicts(result) == {"good.so": ["cubin"]} and not result.json["ok"]
    (tmp_path / "empty").mkdir()
    tool("check", tmp_path / "empty", "--gpu", "A100").expect(1, "no device code")


def test_limits(tmp_path):
    nested = fatbin("sm_80")
    for depth in range(1, 6):
        nested = zipped({"inner": nested})
        tool("check", saved(tmp_path, nested), "--gpu", "A100").expect(*([0] if depth <= 4 else [2, "nested past the limit"]))
    tool("inspect", saved(tmp_path, zipped({"zeros": bytes(257 << 20)}))).expect(2, "unpacks past the limit")
    tool("inspect", saved(tmp_path, zipped({"zeros": bytes(20 << 20)}))).expect(0, "no device code")
    tool("inspect", saved(tmp_path, zipped({"lib.a": b"!<thin>\n"}))).expect(2, "outside its package")


def limited(limit, *arguments):
    return run("bash", "-c", f'ulimit {limit} && exec "$@"', "bash", TOOL, *arguments)


def test_refusals_need_little_memory(tmp_path):
    cap = "-v 200000"
    if limited(cap, "--version").code != 0:
        pytest.skip("a sanitized tool cannot start under a memory cap")
    sound = fatbin("sm_80", "solve", "--compress-mode=size")
    limited(cap, "inspect", "--kernels", saved(tmp_path, sound)).expect(0, "solve")
    unpacked_size_at = 16 + 56
    boastful = sound[:unpacked_size_at] + struct.pack("<Q", (512 << 20) + 1) + sound[unpacked_size_at + 8:]
    limited(cap, "inspect", "--kernels", saved(tmp_path, boastful)).expect(2, "limit")
    limited(cap, "inspect", saved(tmp_path, zipped({"zeros": sound + bytes(257 << 20)}))).expect(2, "unpacks past the limit")


def unfolding_symbol(levels):
    """f(A<int, int>, A<that, that>, ...): each parameter is twice as long as the one before."""
    def substitution(index):
        return "S" + "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[index] + "_"

    return "_Z1f1AIiiE" + "".join(f"S_I{substitution(level) * 2}E" for level in range(levels))


@pytest.mark.parametrize("levels, shown", [(6, r"f\(A<int, int>, A<A<int, int>, A<int, int> >"), (36, "_Z1f1AIiiES_IS0_S0_E")])
def test_a_name_that_unfolds_without_end_stays_mangled(tmp_path, levels, shown):
    ptx = f".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry {unfolding_symbol(levels)}()\n{{\nret;\n}}\n"
    path = saved(tmp_path, ptx.encode())
    tool("inspect", "--kernels", path).expect(0, shown)
    tool("check", path, "--gpu", "T4").expect(1, shown if levels > 6 else "1 kernel: f")


@pytest.mark.parametrize("target, machine, cpu", [("x86_64", "x64", "x86_64"), ("aarch64", "arm64", "aarch64")])
def test_windows_files(tmp_path, target, machine, cpu):
    saved(tmp_path, fatbin("sm_80 compute_80", toolkit="12.9"), "code")
    saved(tmp_path, b'.section .nv_fatbin,"dr"\n.incbin "code"\n', "w.s")
    run(program("clang++"), f"--target={target}-pc-windows-msvc", "-c", "w.s", "-o", "w.obj", cwd=tmp_path).expect(0)
    run(program("lld-link"), "/dll", "/noentry", f"/machine:{machine}", "w.obj", "/out:w.dll", cwd=tmp_path).expect(0)
    run("lld-link", "/lib", "w.obj", "/out:w.lib", cwd=tmp_path).expect(0)
    for name in ("w.obj", "w.dll", "w.lib"):
        tool("inspect", tmp_path / name).expect(0, f"host {cpu}", "sm_80", "528.33 for cubins, 576.02 for JIT")
    tool("inspect", saved(tmp_path, (tmp_path / "w.dll").read_bytes()[:1500])).expect(2, "truncated")


@pytest.mark.parametrize("toolkit, name", [("13.0", "sm_80"), ("13.0", "sm_90a"), ("13.0", "sm_100f"), ("12.0", "sm_90a"), ("13.0", "compute_90a")])
def test_bare_cubins_and_ptx(toolkit, name):
    path = compiled(name, "-cubin" if name.startswith("sm_") else "-ptx", toolkit=toolkit)
    assert images(path) == {name}
    tool("inspect", "--kernels", path).expect(0, f"CUDA {toolkit}", r"own\(int\*\)")


def test_thin_archives_stripped_files_and_clangs_padding(tmp_path):
    shutil.copy(compiled("sm_80", "-c", name="a.o"), tmp_path)
    run("ar", "rcT", "thin.a", "a.o", cwd=tmp_path).expect(0)
    run("strip", library("sm_80"), "-o", tmp_path / "stripped").expect(0)
    padded = saved(tmp_path, fatbin("sm_80") + bytes(8) + fatbin("sm_80", "other") + bytes(1))
    tool("check", tmp_path / "thin.a", tmp_path / "stripped", padded, "--gpu", "A100").expect(0)
    (tmp_path / "a.o").unlink()
    tool("inspect", tmp_path / "thin.a").expect(2, "member a.o")


def test_a_thin_archive_with_more_members_than_open_files(tmp_path):
    members = [shutil.copy(compiled("sm_80", "-c", name="a.o"), tmp_path / f"{index}.o") for index in range(100)]
    run("ar", "rcT", tmp_path / "thin.a", *members).expect(0)
    limited("-S -n 50", "inspect", tmp_path / "thin.a").expect(0, "100 containers")


def test_the_table_names_a_shared_place_once(tmp_path):
    (tmp_path / "dist").mkdir()
    for name in ("a.whl", "ab.whl"):
        saved(tmp_path, zipped({"p/one.so": library("sm_80").read_bytes(), "p/two.so": library("sm_75").read_bytes()}), "dist/" + name)
    tool("check", tmp_path / "dist", "--gpu", "A100").expect(1, "In dist +A100", r"(?m)^ *ab.whl!p/two.so +fail")
    tool("check", ".", "--gpu", "A100", cwd=tmp_path / "dist").expect(1, "File +A100", "In ./ab.whl!p/two.so:")
    tool("check", tmp_path / "dist/a.whl", "--gpu", "A100").expect(1, "In a.whl +A100", r"(?m)^ *p/one.so +cubin", absent="two.so:")


def test_dependencies_are_followed(tmp_path):
    shutil.copy(library("sm_80", name="libsolver.so"), tmp_path)
    saved(tmp_path, b"int main() {}", "main.cpp")
    run("c++", "main.cpp", "-Wl,--no-as-needed,--allow-shlib-undefined,-rpath,$ORIGIN", "-L.", "-lsolver", "-o", "app", cwd=tmp_path).expect(0)
    tool("check", tmp_path / "app", "--gpu", "A100").expect(1, "no device code")
    tool("check", tmp_path / "app", "--gpu", "A100", "--deps").expect(0, "libsolver.so")
    (tmp_path / "bin").mkdir()
    shutil.copy(tmp_path / "app", tmp_path / "bin")
    tool("check", tmp_path / "bin", "--gpu", "T4", "--deps", env={"LD_LIBRARY_PATH": tmp_path}).expect(1, "libsolver.so will not run")
    tool("check", saved(tmp_path, zipped({"app": (tmp_path / "app").read_bytes()})), "--gpu", "A100", "--deps").expect(2, "inside a package")
    (tmp_path / "libsolver.so").unlink()
    tool("check", tmp_path / "app", "--gpu", "A100", "--deps").expect(2, "needs libsolver.so")


def assembled(tmp_path, sections, soname="libplain.so"):
    text = ""
    for index, (section, content) in enumerate(sections):
        text += f'.section {section},"a"\n.balign 8\n.incbin "{saved(tmp_path, content, str(index))}"\n'
    run("c++", "-shared", saved(tmp_path, text.encode(), "data.s"), f"-Wl,-soname={soname}", "-o", tmp_path / soname).expect(0)
    return tmp_path / soname


def test_code_outside_the_named_sections(tmp_path):
    hidden = [(".rodata", fatbin("sm_80", "ampere")), (".rodata", fatbin("sm_90", "hopper")), (".rodata", fatbin("sm_80")[:16] + b"false start")]
    like_cufft = assembled(tmp_path, [(".nv_fatbin", fatbin("sm_75"))] + hidden, "libcufft.so.12")
    tool("inspect", like_cufft).expect(0, "--scan finds it", absent="sm_90")
    tool("inspect", like_cufft, "--scan").expect(0, "3 containers")
    assert verdicts(tool("check", like_cufft, "--gpu", "A100,H100,B200", "--json")) == {"libcufft.so.12": ["cubin", "cubin", "fail"]}
    tool("check", like_cufft, "--gpu", "B200").expect(1, "Fix: use a release of it that has sm_100", absent="-gencode")
    tool("inspect", assembled(tmp_path, hidden)).expect(0, "sm_90", absent="no device code")


def test_containers_that_differ(tmp_path):
    def judge(soname, *containers):
        path = assembled(tmp_path, [(".nv_fatbin", fatbin(*each)) for each in containers], soname)
        return verdicts(tool("check", path, "--gpu", "V100,A100,H100", "--json"))[soname]

    assert judge("libplain.so", ["sm_80"], ["sm_90"]) == ["fail", "cubin", "cubin"]
    assert judge("libplain.so", ["sm_80"], ["sm_90", "other"]) == ["fail", "partial", "partial"]
    assert judge("libcublasLt.so.13", ["sm_80 sm_90"], ["sm_90", "other"]) == ["fail", "cubin", "cubin"]
    assert judge("libcublasLt.so.13", ["sm_75 sm_80"], ["sm_90", "other"]) == ["fail", "cubin", "partial"]


def kernel(names, symbol):
    return ".nv_fatbin", compiled(names, "-fatbin", source=f'extern "C" __global__ void {symbol}(int* out) {{ *out = 1; }}').read_bytes()


@pytest.mark.parametrize("linkage, first, verdict", [("static", "sm_80 sm_90", "partial"), ("static", "sm_80", "cubin"), ("", "sm_80 sm_90", "cubin")])
def test_static_kernels_of_one_name(tmp_path, linkage, first, verdict):
    source = f"{linkage} {KERNEL}"
    path = assembled(tmp_path, [(".nv_fatbin", compiled(names, "-fatbin", source=source).read_bytes()) for names in (first, "sm_90")])
    assert verdicts(tool("check", path, "--gpu", "A100", "--json")) == {"libplain.so": [verdict]}


@pytest.mark.parametrize("symbol, verdict", [("_ZN11cask_cublas20nopHardwareDetectionEv", "cubin"), ("real_work", "jit")])
def test_cublas_may_lack_a_cubin_for_its_hardware_probe(tmp_path, symbol, verdict):
    path = assembled(tmp_path, [kernel("sm_75 sm_80", "own"), kernel("sm_80 compute_75", symbol)], "libcublasLt.so.13")
    assert verdicts(tool("check", path, "--gpu", "T4", "--json")) == {"libcublasLt.so.13": [verdict]}


def test_static_cublas_in_somebodys_library(tmp_path):
    def check(*containers):
        return tool("check", assembled(tmp_path, containers), "--gpu", "H100")

    sign, tuned = kernel("sm_80 sm_90", "_ZN6cublas8internal4waitEv"), kernel("sm_80", "ampere_sgemm_32x32_nn")
    check(kernel("sm_90", "own"), sign, tuned).expect(0, "cubin")
    check(kernel("sm_80", "own"), sign, tuned).expect(1, "partial", "1 kernel: own", absent="ampere")
    check(kernel("sm_90", "own"), tuned).expect(1, "partial", "ampere_sgemm")
    check(kernel("sm_90", "own"), kernel("sm_75 sm_80", "_ZN6cublas8internal4waitEv"), tuned).expect(1, "partial", "ampere_sgemm")


def test_without_gpus_it_lists_what_is_supported():
    rows = tool("check", library("sm_80 compute_80", toolkit="12.9"), "--json").expect(0).json["files"][0]["gpus"]
    found = {row["compute_capability"]: (row["verdict"], row["driver_floor"]) for row in rows}
    assert (found["7.5"], found["8.6"], found["9.0"], found["8.7"]) == (("fail", None), ("cubin", "525.60.13"), ("jit", "575.51.03"), ("fail", None))


def test_names_stay_text(tmp_path):
    nasty = b"<b>|*\x1b[2J"
    path = saved(tmp_path, fatbin("sm_80", "k" * len(nasty), "--compress-mode=none").replace(b"k" * len(nasty), nasty), "<i>.fatbin")
    for form in ("text", "json", "markdown", "html"):
        text = tool("check", path, "--gpu", "A100,H100", "--format", form).expect(1, "2J").stdout
        assert "\x1b" not in text and (form in ("text", "json") or ("<b>|" not in text and "<i>" not in text))
    tool("check", path, "--gpu", "T4", "--format", "html").expect(1, "GPU by driver", "Bytes by architecture", "Largest kernels", r"would use</h3>(.|\n)*sm_80", absent="<script|https?://")


@pytest.mark.parametrize("variables, coloured", [({"TERM": "xterm", "NO_COLOR": ""}, True), ({"TERM": "xterm", "NO_COLOR": "1"}, False)])
def test_colour(variables, coloured):
    ours, theirs = pty.openpty()
    subprocess.run([TOOL, "check", library("sm_80"), "--gpu", "A100"], env=environment(variables), stdout=theirs, check=True)
    assert (b"\x1b[32mcubin" in os.read(ours, 4096)) == coloured


@pytest.mark.parametrize("size, warns", [(500 << 20, False), (512 << 20, True)])
def test_device_code_near_the_link_limit(tmp_path, size, warns):
    with open(tmp_path / "sparse", "wb") as file:
        for _ in range(3):
            file.write(struct.pack("<IHHQ", 0xBA55ED50, 1, 16, 64 + size) + struct.pack("<HHIQ12xI32x", 8, 0x101, 64, size, 80))
            file.seek(size, os.SEEK_CUR)
        file.truncate()
    assert ("near 2 GiB" in tool("check", tmp_path / "sparse", "--gpu", "A100").text) == warns


def test_diff():
    old = library("sm_75 sm_80 compute_80")
    tool("diff", old, old).expect(0, absent="lost")
    tool("diff", old, library("sm_80 compute_80")).expect(1, r"T4 \(7.5\) is lost")
    gained = tool("diff", library("sm_80 compute_80"), old, "--json").expect(0).json
    assert [row["gpu"] for row in gained["gpus"] if row["change"] == "gained"] == ["T4"] and gained["bytes"]["new"] > gained["bytes"]["old"]
    tool("diff", library("sm_80", toolkit="12.9"), library("sm_80")).expect(1, "needed 525.60.13, and needs 580.65.06")
    tool("diff", library("sm_80 sm_90 compute_80"), library("sm_80 compute_80")).expect(0, "H100 .* now JITs")
    tool("diff", old, program("true")).expect(1, "is lost")
    refusal = tool("diff", old, "missing", "--json").expect(2, "missing").json
    assert not refusal["ok"] and [file["path"] for file in refusal["unreadable"]] == ["missing"]


def test_diff_of_a_release_that_was_partial_already(tmp_path):
    def wheel(version, extension):
        members = {f"p-{version}/hopper.so": library("sm_90", "fast"), f"p-{version}/core.so": library("sm_80 sm_90"), f"p-{version}/extension.so": library(extension)}
        return saved(tmp_path, zipped({name: path.read_bytes() for name, path in members.items()}), f"{version}.whl")

    tool("diff", wheel(1, "sm_80 sm_90"), wheel(2, "sm_80 sm_90")).expect(0, absent="lost")
    tool("diff", wheel(1, "sm_80 sm_90"), wheel(2, "sm_90")).expect(1, r"A100 \(8.0\) is lost", "extension.so went from cubin to fail")


def test_diff_within_a_file_that_was_partial_already(tmp_path):
    def release(name, *containers):
        return assembled(tmp_path, [kernel("sm_80 sm_90", "core"), kernel("sm_90", "fast"), *containers], name)

    old = release("old.so", kernel("sm_80 sm_90", "solve"))
    tool("diff", old, release("new.so", kernel("sm_90", "solve"))).expect(1, r"A100 \(8.0\) is lost to more", "It lost 1 kernel: solve")
    tool("diff", old, release("new.so", kernel("sm_80 sm_90", "solve"), kernel("sm_90", "faster"))).expect(0, absent="lost")
