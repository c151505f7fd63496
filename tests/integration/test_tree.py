"""A yes has to be earned: links, caches, editable installs, and all that an input lists and lacks."""

import gzip
import hashlib
import json
import os
import tarfile

import pytest
from harness import TOOL, compiled, not_on_windows, nvcc, run, tool
from reports import report
from test_images import layer

from shipped import library, saved, tarred, written, zipped

SITE = "lib/python3.12/site-packages/"
SYSTEM = {"etc/os-release": b"ID=debian\n"}
CACHED = "root/.cache/uv/archive-v0/x/app/x.so"


def distribution(files, top="", name="app"):
    record = "".join(f"{path},,\n" for path in files).encode()
    present = {path: content for path, content in files.items() if content is not None}
    return {top + path: content for path, content in (present | {f"{name}-1.0.dist-info/RECORD": record}).items()}


def layout(*platforms, extra=()):
    """Each platform is (architecture, environment, layers...)."""
    files = {"oci-layout": b"{}"}

    def blob(kind, content):
        digest = hashlib.sha256(content).hexdigest()
        files[f"blobs/sha256/{digest}"] = content
        return {"mediaType": kind, "digest": f"sha256:{digest}", "size": len(content)}

    manifests = []
    for architecture, environment, *layers in platforms:
        configuration = json.dumps({"architecture": architecture, "config": {"Env": environment}}).encode()
        manifest = {
            "config": blob("application/vnd.oci.image.config.v1+json", configuration),
            "layers": [
                blob("application/vnd.oci.image.layer.v1.tar+gzip", gzip.compress(layer(each))) for each in layers
            ]
            + [blob(kind, b"{}") for kind in extra],
        }
        descriptor = blob("application/vnd.oci.image.manifest.v1+json", json.dumps(manifest).encode())
        manifests.append(descriptor | {"platform": {"architecture": architecture}})
    manifests += [blob(kind, b"no manifest") for kind in extra]
    return files | {"index.json": json.dumps({"manifests": manifests}).encode()}


def as_input(tmp_path, form, *layers):
    members = {name: content for each in layers for name, content in each.items()}
    if form == "image":
        return saved(tmp_path, tarred(layout(("amd64", [], *layers)), ""))
    archive = saved(tmp_path, layer(members))
    if form == "tarball":
        return archive
    (tmp_path / "root").mkdir()
    run("tar", "xf", archive, "-C", tmp_path / "root").expect(0)
    return tmp_path / "root"


def answers(path, gpus="H100", *options):
    return " ".join(row["supported"] for row in report("supports", path, "--gpu", gpus, *options)["gpus"])


FORMS = ["image", "tarball", pytest.param("root", marks=not_on_windows("Wine hides symbolic links"))]


@pytest.mark.parametrize("form", FORMS)
def test_a_cache_counts_only_through_links(tmp_path_factory, form, good, bad):
    def answer(member):
        cache = SYSTEM | {CACHED: bad, "opt/conda/pkgs/old-1.0-0/lib/x.so": bad}
        return answers(
            as_input(tmp_path_factory.mktemp("case"), form, cache, distribution({"app/x.so": member}, "srv/" + SITE))
        )

    assert answer(good) == "yes"
    assert answer((tarfile.LNKTYPE, CACHED)) == "no"
    assert answer((tarfile.SYMTYPE, "/" + CACHED)) == "no"
    assert answer((tarfile.SYMTYPE, str(library("sm_80 sm_90")))) == "unknown"


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("top", ["opt/conda/envs/test/", "srv/forge/pkgs/app/", "examples/"])
def test_a_word_in_a_path_hides_nothing(tmp_path, form, top, bad):
    assert answers(as_input(tmp_path, form, SYSTEM | distribution({"app/x.so": bad}, top + SITE))) == "no"


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "content, cause", [(None, "missing"), (b"", "empty"), (b"version 1 of a pointer", "not a binary")]
)
def test_a_listed_library_is_accounted_for(tmp_path, form, content, cause, good):
    files = {"app/good.so": good, "app/x.so": content, "app/tests/gone.so": None, "app/libscript.so": b"INPUT(good.so)"}
    path = as_input(tmp_path, form, SYSTEM | distribution(files, SITE))
    result = tool("supports", path, "--gpu", "H100").expect(2, "Unknown on H100", f"x.so: app 1.0 lists .* {cause}")
    assert result.text.count("lists this library") == 1
    assert answers(path, "H100,T4") == "unknown no"
    assert answers(path, "H100", "--exclude", "x.so") == "yes"
    tool("check", path, "--gpu", "H100", "--format", "sarif").expect(2).raises("unreadable")


def test_conda_lists_count_unless_pip_replaced_the_package(tmp_path, good):
    def record(*files):
        return json.dumps({"name": "old", "version": "1", "files": files}).encode()

    root = written(tmp_path, {"lib/good.so": good, "conda-meta/old.json": record("lib/gone.so")})
    assert answers(root) == "unknown"
    assert (
        answers(written(root, {"conda-meta/old.json": record("lib/gone.so", SITE + "old-1.dist-info/RECORD")})) == "yes"
    )


@pytest.mark.parametrize(
    "name, text",
    [
        ("__editable__.app-1.0.pth", "\ufeff# ours\r\n{source}\r\n"),
        ("app.pth", "../../../../source"),
        ("__editable___app_1_0_finder.py", "MAPPING = {{'app': '{source}/app'}}"),
    ],
)
def test_an_editable_install(tmp_path, name, text, good, bad):
    source = written(tmp_path / "source", {"app/x.so": bad, "app/tests/y.so": good, ".git/z.so": good})
    root = written(tmp_path / "env", distribution({name: text.format(source=source).encode()}, SITE))
    row = report("supports", root, "--gpu", "H100")["gpus"][0]
    assert (row["supported"], [each["name"] for each in row["packages"]]) == ("no", ["app"])
    source.rename(tmp_path / "moved")
    assert answers(root) == "unknown"


def test_system_site_packages(tmp_path, good, bad):
    written(tmp_path / "base", distribution({"app/x.so": bad}, SITE))

    def environment(inherits, files):
        settings = f"home = {tmp_path}/base/bin\ninclude-system-site-packages = {inherits}\n"
        return written(tmp_path / "env", {"pyvenv.cfg": settings.encode(), SITE + "a.py": b""} | files)

    assert answers(environment("false", {})) == "yes"
    assert answers(environment("true", {})) == "no"
    assert answers(environment("true", distribution({"app/x.so": good}, SITE))) == "yes"


def test_wheels_that_are_none_and_data_that_is_no_software(tmp_path, good):
    folder = written(
        tmp_path, {"ok-1-py3-none-any.whl": zipped({"x.so": good}), "data/model.pkl.gz": b"\x1f\x8b\x08 cut"}
    )
    tool("supports", folder, "--gpu", "H100").expect(0, absent="warning")
    for content in (b"", b"<html>404</html>"):
        assert answers(written(folder, {"app-1-py3-none-any.whl": content})) == "unknown"
        tool("check", folder, "--gpu", "H100").expect(2, "no package")


def test_an_image_is_held_to_its_own_lists(tmp_path, good, bad):
    files = layout(("amd64", [], {"a.so": good}, {"b.so": bad}), extra=["application/spdx+json"])
    _, configuration, _, last, _, manifest, *_ = files
    assert answers(saved(tmp_path, tarred(files, ""))) == "no"
    other = gzip.compress(layer({"c.so": b""})).ljust(len(files[last]), b"\0")
    for change, cause in [
        ({last: b""}, "has 0 bytes"),
        ({last: other}, "does not match its checksum"),
        ({last: None}, "lacks its layer"),
        ({configuration: None}, "lacks its configuration"),
        ({manifest: None}, "no manifest"),
        ({"index.json": None}, "lacks its index"),
        ({"index.json": None, "oci-layout": None}, "no manifest"),
    ]:
        image = saved(tmp_path, tarred({name: each for name, each in (files | change).items() if each is not None}, ""))
        tool("supports", image, "--gpu", "H100").expect(2, cause, "Unknown")


def test_each_gpu_is_held_to_the_image_for_its_host(tmp_path, good, bad):
    files = layout(("amd64", [], {"a.so": good}), ("arm64", [], {"a.so": bad}))
    image = saved(tmp_path, tarred(files, ""))
    assert answers(image, "H100,GH200") == "yes no"
    tool("check", image, "--gpu", "H100").expect(0)
    for form in ("text", "html"):
        tool("check", image, "--gpu", "H100,GH200", "--format", form).expect(1)


def test_an_images_requirements_and_its_compat_package(tmp_path):
    code = {"opt/x.so": library("sm_80 sm_89").read_bytes()}
    compat = {"usr/local/cuda-13.0/compat/libcuda.so.580.65.06": library("sm_75", "internal").read_bytes()}
    needs = ["NVIDIA_REQUIRE_CUDA=cuda>=13.0 brand=tesla,driver>=535,driver<536"]
    gpus = "A100@535.183.06,RTX4090@535.183.06,A100@550,RTX4090@580"
    assert answers(saved(tmp_path, tarred(layout(("amd64", [], code)), "")), gpus) == "no no no yes"
    image = saved(tmp_path, tarred(layout(("amd64", needs, code, compat)), ""))
    assert answers(image, gpus) == "yes no no yes"
    tool("supports", image, "--gpu", "A100@550").expect(1).raises("container-refused")


@not_on_windows("--deps needs Linux")
def test_the_loader_stays_in_an_unpacked_root(tmp_path, bad):
    root = written(
        tmp_path / "root", SYSTEM | {"etc/ld.so.conf": b"include ld.so.conf.d/*.conf\n", "opt/real/libx.so": bad}
    )
    link = ["-nostdlib", "-Wl,--no-as-needed,--allow-shlib-undefined", f"-L{root}/opt/real", "-lx"]
    run("gcc", "-shared", "-x", "c", "/dev/null", "-o", root / "app.so", *link).expect(0)
    (root / "opt/kernels").symlink_to("/opt/real")
    tool("check", root, "--deps", "--gpu", "A100").expect(2, "needs libx.so")
    written(root, {"etc/ld.so.conf.d/x.conf": b"# ours\n/opt/kernels\n"})
    assert "needs libx.so" not in tool("check", root, "--deps", "--gpu", "A100").text


def test_ptx_is_for_the_target_in_its_text(tmp_path):
    ptx = compiled("compute_90a", "-ptx")
    for compress in ("true", "false"):
        image = f"--image3=kind=ptx,sm=90a,file={ptx}"
        run(
            nvcc().resolve().parent / "fatbinary",
            "-64",
            "--create=k.fatbin",
            f"--compress={compress}",
            image,
            cwd=tmp_path,
        ).expect(0)
        fatbin = bytearray((tmp_path / "k.fatbin").read_bytes())
        fatbin[16 + 0x2A] &= ~0x10  # The header's mark of `a`
        path = saved(tmp_path, bytes(fatbin))
        assert list(tool("inspect", "--json", path).json["files"][0]["images"]) == ["compute_90"]
        tool("check", path, "--gpu", "H100").expect(0)
        tool("check", path, "--gpu", "H100", "--require-ptx").expect(1).raises("no-plain-ptx")
        assert answers(path, "H100,RTX5090") == "yes no"


def test_a_gate_never_passes_by_accident(tmp_path, bad):
    written(tmp_path, {"1. x.so": bad})
    tool("check", tmp_path, "--preset", "").expect(2, "name of a preset")
    tool("check", tmp_path, "--gpu", "A100", "--ignore", "no-such-code").expect(2, "not the code")
    for text, cause in [
        (b'[tool.cuda_portable]\ngpus = ["H100"]', "must be spelt"),
        (b'[cuda-portable]\ngpus = ["H100"]', "must be spelt"),
        ('[tool.cuda-portable]\ngpus = ["H100"]'.encode("utf-16"), "not TOML"),
        (b"a." * 200_000 + b"a = 1", "more than 64 parts"),
    ]:
        tool("check", ".", cwd=written(tmp_path, {"pyproject.toml": text})).expect(2, cause)
    tool("check", ".", "--gpu", "A100", cwd=tmp_path).expect(0)
    tool("check", "1. x.so", "--gpu", "H100", "--format", "markdown", cwd=tmp_path).expect(1, r"  - 1\\\. x.so holds")


def test_the_order_of_inputs_changes_nothing(tmp_path, good, bad):
    root = written(tmp_path / "a-long-name", distribution({"app/x.so": good, "app/tests/y.so": bad}, SITE))
    inputs = [root, os.path.relpath(root / SITE / "app/tests/y.so", tmp_path)]
    for order in (inputs, inputs[::-1]):
        tool("supports", *order, "--gpu", "H100", cwd=tmp_path).expect(0)


@not_on_windows("it has neither")
def test_output_goes_through_links_and_into_devices(tmp_path, bad):
    path = saved(tmp_path, bad)
    (tmp_path / "link.json").symlink_to("real.json")
    tool("check", path, "--gpu", "H100", "--write-baseline", tmp_path / "link.json").expect(0)
    assert (tmp_path / "link.json").is_symlink() and "no-image" in (tmp_path / "real.json").read_text()
    run("sh", "-c", '"$0" check "$1" --gpu H100 --write-baseline /dev/stdout | cat', TOOL, path).expect(0, '"accepted"')


def test_one_cause_is_told_once_but_sarif_has_each_gpu(tmp_path, bad):
    path = saved(tmp_path, bad)
    text = tool("check", path, "--gpu", "T4,H100", "--driver", "580").expect(1).text
    assert text.count("[no-image]") == 1 and "on T4 (7.5) and H100 (9.0) with driver 580" in text
    log = tool("check", path, "--gpu", "T4,H100", "--format", "sarif").json["runs"][0]
    assert len({each["partialFingerprints"]["primaryLocationLineHash"] for each in log["results"]}) == 2
    assert {"shortDescription", "fullDescription", "help"} <= set(log["tool"]["driver"]["rules"][0])
