"""Container images, unpacked roots, and what in them is not read."""

import gzip
import hashlib
import io
import json
import os
import struct
import tarfile

import pytest
from harness import TOOL, not_on_windows, program, run, tool
from reports import report

from shipped import saved, tarred, written, zipped


def layer(members):
    """A member is its bytes, or (type, target) for a link."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                entry.type, entry.linkname = content
                content = b""
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def oci_layout(*layers):
    files = {}

    def blob(content):
        digest = hashlib.sha256(content).hexdigest()
        files[f"blobs/sha256/{digest}"] = content
        return {"digest": f"sha256:{digest}"}

    manifest = blob(json.dumps({"layers": [blob(gzip.compress(layer(each))) for each in layers]}).encode())
    attestation = blob(json.dumps({"layers": [blob(b"{}")]}).encode()) | {"platform": {"architecture": "unknown"}}
    platforms = blob(
        json.dumps(
            {"manifests": [{"digest": "sha256:absent", "platform": {"architecture": "s390x"}}, manifest, attestation]}
        ).encode()
    )
    return files | {"index.json": json.dumps({"manifests": [platforms]}).encode(), "oci-layout": b"{}"}


def docker_archive(*layers):
    files = {f"{index:064x}/layer.tar": layer(each) for index, each in enumerate(layers)}
    return files | {"manifest.json": json.dumps([{"RepoTags": None, "Layers": list(files)}]).encode()}


def paths(*arguments, code=None):
    return sorted(
        file["path"].split("!", 1)[1] for file in report("check", *arguments, "--gpu", "H100", code=code)["files"]
    )


@pytest.mark.parametrize("layout", [oci_layout, docker_archive])
@pytest.mark.parametrize("form", ["tar", "gz", "folder"])
def test_layers_are_merged(tmp_path, good, bad, layout, form):
    hidden = ["opt/deleted.so", "./opt/replaced.so", "gone/deep/a.so", "opaque/old.so", "linked.so", "cache/a.so"]
    files = layout(
        dict.fromkeys(hidden, bad)
        | {"opt/kept.so": good, "cache/b.so": good, "env/b.so": (tarfile.LNKTYPE, "cache/b.so")},
        {},
        {
            "opt/.wh.deleted.so": b"",
            "opt/replaced.so": good,
            ".wh.gone": b"",
            ".wh.cache": b"",
            "opaque/.wh..wh..opq": b"",
            "opaque/new.so": good,
            "linked.so": (tarfile.SYMTYPE, "/opt/kept.so"),
        },
    )
    image = (
        written(tmp_path / "image", files) if form == "folder" else saved(tmp_path, tarred(files, form.strip("tar")))
    )
    assert paths(image, code=0) == ["/env/b.so", "/opaque/new.so", "/opt/kept.so", "/opt/replaced.so"]


def test_a_whiteout_hides_only_what_is_below_it(tmp_path, bad):
    files = oci_layout({".wh.a.so": b""}, {"a.so": bad, "b.so": bad, "b.so.1": bad}, {".wh.b.so": b""})
    assert paths(saved(tmp_path, tarred(files, "")), code=1) == ["/a.so", "/b.so.1"]


@pytest.mark.parametrize("last", [b"text", bytes(512), b"", None])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_layer_may_end_without_padding(tmp_path, good, last, pack):
    members = {"good.so": good + b"x"} | ({} if last is None else {"last": last})
    whole = layer(members)
    with tarfile.open(fileobj=io.BytesIO(whole)) as archive:
        end = archive.getmembers()[-1].offset_data + archive.getmembers()[-1].size
    files = docker_archive(members)
    assert paths(saved(tmp_path, tarred(files | {next(iter(files)): pack(whole[:end])}, "")), code=0) == ["/good.so"]


def test_standard_input_and_the_packages_of_an_image(tmp_path, good, bad):
    system = {
        "usr/lib/libold.so": bad,
        "var/lib/dpkg/status": b"Package: libold\nVersion: 1.2-1\n",
        "var/lib/dpkg/info/libold:amd64.list": b"/.\n/usr/lib/libold.so\n",
        "opt/app/lib/good.so": good,
        "root/.cache/pip/old.whl": zipped({"old.so": bad}),
    }
    image = saved(tmp_path, tarred(docker_archive(system), ""))
    piped = (
        run("bash", "-c", 'cat "$1" | "$0" supports - --gpu H100 --json', TOOL, image)
        .expect(1)
        .raises("no-general-code")
    )
    found = {(each["name"], each["version"], each["supported"]) for each in piped.json["gpus"][0]["packages"]}
    assert found == {("libold", "1.2-1", "no"), ("/opt/app", None, "yes")} and "stdin!/usr/lib/libold.so" in piped.text
    tool("supports", image, "--gpu", "H100", "--exclude", "/usr/lib").expect(0)


def test_damaged_images(tmp_path, good):
    files = docker_archive({"good.so": good})
    name = next(iter(files))
    for change, cause in [
        ({"manifest.json": b'[{"Layers": ["absent"]}]'}, "lacks its layer absent"),
        ({"manifest.json": b'[{"Layers": [1]}]'}, "manifest is damaged"),
        ({name: files[name][:3000]}, "runcated"),
        ({name: b"text"}, "no tar archive"),
    ]:
        tool("supports", saved(tmp_path, tarred(files | change, "")), "--gpu", "H100").expect(2, cause)
    assert paths(saved(tmp_path, tarred({"manifest.json": b"{}", "good.so": good}, "gz")), code=0) == ["good.so"]


@not_on_windows("Wine hides symbolic links")
def test_links_stay_inside_an_unpacked_root(tmp_path, good, bad):
    outside = saved(tmp_path, bad, "outside.so")
    root = written(tmp_path / "root", {"opt/good.so": good})
    (root / "inner.so").symlink_to("/opt/good.so")
    (root / "outer.so").symlink_to(outside)
    tool("check", root, "--gpu", "H100").expect(1, "outer.so")
    written(root, {"etc/os-release": b""})
    tool("check", root, "--gpu", "H100").expect(0, "good.so")


def in_sif(squashfs):
    header = b"#!/usr/bin/env run-singularity\n\0SIF_MAGIC\0".ljust(96, b"\0") + struct.pack("<qq", 4096, 585)
    descriptor = struct.pack("<i?IIIqq", 0x4004, True, 1, 0, 0, 8192, len(squashfs))
    return header.ljust(4096, b"\0") + descriptor.ljust(4096, b"\0") + squashfs


@not_on_windows("we have no unsquashfs for it")
def test_squashfs_and_apptainer(tmp_path, good, bad):
    root = written(tmp_path / "root", {"opt/good.so": good})
    (root / "outer.so").symlink_to(saved(tmp_path, bad))
    image, scratch = tmp_path / "image.sqsh", written(tmp_path / "tmp", {"kept": b""})
    run(program("mksquashfs"), root, image, "-quiet").expect(0)
    assert paths(image, code=0) == paths(saved(tmp_path, in_sif(image.read_bytes())), code=0) == ["/opt/good.so"]
    tool("check", saved(tmp_path, image.read_bytes()[:300]), env={"TMPDIR": scratch}).expect(2, "unsquashfs exited")
    assert os.listdir(scratch) == ["kept"]
    tool("check", image, env={"PATH": scratch}).expect(2, "needs the program unsquashfs")


def test_data_files_are_no_errors(tmp_path, good):
    zeros = bytes(257 << 20)
    data = {"weights.npz": zipped({"zeros.npy": zeros}), "table.csv.gz": gzip.compress(zeros, 1)}
    root = written(tmp_path / "site-packages", data | {"good.so": good})
    assert report("check", root, "--gpu", "H100", code=0)["not_read"] == []
    cut = zipped({"lib.so": good})[:200]
    tool("check", written(root, {"cut.zip": cut}), "--gpu", "H100").expect(0, "not read: .*cut.zip")
    tool("check", written(tmp_path / "dist", {"cut.whl": cut}), "--gpu", "H100").expect(2, "cut.whl")


@pytest.mark.parametrize(
    "start, kind",
    [
        (b"\xed\xab\xee\xdb", "RPM"),
        (b"\x50\x2a\x4d\x18", "pzstd"),
        (b"#!/bin/sh\nPK\3\4", "script"),
        (b"hsqs", "squashfs"),
    ],
)
def test_what_is_not_read_is_said(tmp_path, good, start, kind):
    members = {"unread": start + bytes(200), "script": b"#!/bin/sh\necho PK\n"}
    tool("supports", written(tmp_path / "a", members), "--gpu", "H100").expect(1, "unknown", f"not read: .*{kind}")
    found = report("supports", saved(tmp_path, zipped(members | {"good.so": good})), "--gpu", "H100", code=1)
    assert found["gpus"][0]["supported"] == "unknown"
    assert [each["path"].split("!")[1] for each in found["not_read"]] == ["unread"]
    tool("check", tmp_path / "a/unread").expect(2, kind)
    tool("check", tmp_path / "input", "--gpu", "H100", "--format", "sarif").raises("not-read")
