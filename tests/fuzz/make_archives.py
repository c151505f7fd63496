"""make_archives.py FATBIN: writes seeds into the folders `package` and `image`. Most are plain, so that a mutation
reaches what is inside."""

import io
import json
import sys
import tarfile
import zipfile
from pathlib import Path


def tar(members, mode="w"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode, format=tarfile.USTAR_FORMAT) as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                (entry.type, entry.linkname), content = content, b""
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    whole = buffer.getvalue()
    return whole[: -(-len(whole.rstrip(b"\0")) // 512) * 512 + 1024] if mode == "w" else whole


code = Path(sys.argv[1]).read_bytes()
site = "lib/site-packages/"
system = {
    "c/archive-v0/x.so": code,
    site + "a/x.so": (tarfile.LNKTYPE, "c/archive-v0/x.so"),
    site + "a/y.so": (tarfile.SYMTYPE, "../a/x.so"),
    site + "a-1.dist-info/RECORD": b'a/x.so,,\n"a/y.so",,\na.pth,,\n',
    site + "a-1.dist-info/METADATA": b"Name: a\nVersion: 1\nRequires-Dist: torch>=2\n",
    site + "a.pth": b"/c\n",
    "conda-meta/b.json": b'{"name": "b", "version": "1", "files": ["lib/b.so"], "depends": ["a 1"]}',
    "var/lib/dpkg/status": b"Package: c\nVersion: 1\n",
    "var/lib/dpkg/info/c.list": b"/lib/c.so\n",
}
Path("package/plain.tar").write_bytes(tar(system))
Path("package/packed.tar").write_bytes(tar(system, "w:gz"))
with zipfile.ZipFile("package/wheel", "w") as wheel:
    wheel.writestr("a/x.so", code)
    wheel.writestr("a-1.dist-info/RECORD", "a/x.so,,\n")

layers = [tar(system), tar({".wh.c": b"", "lib/.wh..wh..opq": b""})]
configuration = json.dumps(
    {"architecture": "amd64", "config": {"Env": ["NVIDIA_REQUIRE_CUDA=cuda>=13.0 brand=tesla,driver<536"]}}
)
docker = json.dumps([{"Config": "0" * 64 + ".json", "RepoTags": ["a:1"], "Layers": ["a/layer.tar", "b/layer.tar"]}])
Path("image/docker").write_bytes(
    tar(
        {
            "manifest.json": docker.encode(),
            "0" * 64 + ".json": configuration.encode(),
            "a/layer.tar": layers[0],
            "b/layer.tar": layers[1],
        }
    )
)
# No checksum of this kind is verified, so a mutated blob is still read.
blobs = {"0": configuration.encode(), "1": layers[0]}
blobs["2"] = json.dumps({"config": {"digest": "x:" + "0" * 64}, "layers": [{"digest": "x:" + "1" * 64}]}).encode()
index = json.dumps({"manifests": [{"digest": "x:" + "2" * 64, "platform": {"architecture": "arm64"}}]}).encode()
Path("image/oci").write_bytes(
    tar({"oci-layout": b"{}", "index.json": index} | {f"blobs/x/{digit * 64}": blob for digit, blob in blobs.items()})
)
