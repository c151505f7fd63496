"""Makes files such as other people ship."""

import io
import re
import tarfile
import zipfile

from harness import KERNEL, compiled, run
from reports import report

CORE = "sm_80 sm_90: core"


def library(names, kernel="solve", *flags, name="lib.so", **options):
    return compiled(
        names,
        "-shared",
        "-Xcompiler=-fPIC",
        "-cudart=none",
        *flags,
        source=KERNEL.replace("NAME", kernel),
        name=name,
        **options,
    )


def fatbin(names, kernel="solve", *flags, **options):
    return compiled(names, "-fatbin", *flags, source=KERNEL.replace("NAME", kernel), **options).read_bytes()


def kernel(names, symbol):
    return ".nv_fatbin", compiled(
        names, "-fatbin", source=f'extern "C" __global__ void {symbol}(int* out) {{ *out = 1; }}'
    ).read_bytes()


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


def assembled(tmp_path, sections, soname="libplain.so"):
    text = ""
    for index, (section, content) in enumerate(sections):
        text += f'.section {section},"a"\n.balign 8\n.incbin "{saved(tmp_path, content, str(index))}"\n'
    run(
        "c++", "-shared", saved(tmp_path, text.encode(), "data.s"), f"-Wl,-soname={soname}", "-o", tmp_path / soname
    ).expect(0)
    return tmp_path / soname


def verdicts(result):
    return {
        re.split("[/!]", file["path"])[-1]: [gpu["verdict"] for gpu in file["gpus"]] for file in result.json["files"]
    }


def written(folder, members):
    for name, content in members.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        saved(folder, content, name)
    return folder


def answers(path, gpus, *options):
    return " ".join(row["supported"] for row in report("supports", path, "--gpu", gpus, *options)["gpus"])


def listed(name, members, requires=(), version="1.0"):
    info = f"{name}-{version}.dist-info/"
    header = f"Name: {name}\r\nVersion: {version}\r\n" + "".join(f"Requires-Dist: {each}\r\n" for each in requires)
    record = "".join(f'"{path}",sha256=0,1\r\n' for path in members)
    return members | {info + "METADATA": (header + "\r\nName: in the text").encode(), info + "RECORD": record.encode()}


def wheel(tmp_path, members, name="pkg", **options):
    return saved(tmp_path, zipped(listed(name, members, **options)), f"{name}.whl")
