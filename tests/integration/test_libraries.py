"""The post-build check, with libraries, separable code and scoped sources."""

import pytest
from harness import KERNEL, PREFIX, Project, compiled, images, run, tool


@pytest.mark.parametrize(
    "kind, label",
    [("STATIC", r"libsolver.a\(solve.cu.o\)"), ("OBJECT", r"solver\(solve.cu.o\)"), ("SHARED", "libsolver.so")],
)
def test_a_hole_is_traced_and_mended(project, kind, label):
    build = project("libraries/hole", f"-DKIND={kind}")
    build.make().expect(
        None,
        r"app will not run on T4 \(7.5\): error 209",
        label + r" holds only sm_80, compute_80 \(1 kernel: solve\)",
        r"Fix: cuda_target_architectures\(solver GPUS T4 A100\)",
    ).raises("no-image")
    build.make("-DMORE=T4").expect(0, absent="warning")


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
@pytest.mark.parametrize("kind", ["STATIC", "MODULE"])
def test_a_failure_stays_and_a_new_plan_is_checked(project, generator, kind):
    build = project("libraries/size_limit", f"-DKIND={kind}", generator=generator)
    build.make("-DSIZE=1MiB").expect(0)
    build.make().expect(0, absent="Building|Linking")
    build.make("-DSIZE=0.5KB").expect(None, "MAX_SIZE is 500 B", absent="Building CUDA").raises("over-max-size")
    build.build().expect(None, "MAX_SIZE")
    assert set(build.tests()) == {"solver.fatbin", "solver.ptxas", "solver.load", "solver.load_jit"}


def test_warn_only_ignore_and_another_directory(project):
    build = project("libraries/another_directory")
    build.make().expect(None, "error 209")
    build.make("-DHOW=WARN_ONLY").expect(0, "warning: app will not run")
    build.test("-R", "fatbin").expect(None, "error 209")
    build.make("-DHOW=IGNORE;^solver$").expect(None, "error 209")
    build.make('-DHOW=IGNORE;"$<x>";^solve$').expect(0, absent="209")
    build.make(r"-DHOW=IGNORE;libsolver\.a").expect(0, absent="209")


def test_hollow_kernels_warn_fail_or_are_exempt(project):
    build = project("libraries/hollow")
    build.make().expect(0, "warning: kernel fast is hollow: it does nothing on T4").raises("hollow-kernel")
    build.make("-DHOW=HOLLOW_IS_ERROR").expect(None, "error: kernel fast is hollow")
    build.make("-DHOW=HOLLOW_IS_ERROR;IGNORE;fast").expect(0, absent="is hollow")


def test_thrust_is_silent(project):
    project("libraries/thrust").make().expect(0, absent="is hollow")


def test_a_device_link_that_lost_kernels(project):
    build = project("libraries/hole", "-DSEPARABLE=ON")
    build.make().expect(None, "T4.*error 500", r"libsolver.a\(solve.cu.o\).*solve.*lacks these kernels").raises(
        "kernel-not-linked"
    )
    build.make("-DMORE=T4").expect(0, absent="warning")
    assert images(build.binary / "app") == {"sm_75", "sm_80", "compute_80"}


def test_a_consumer_with_no_plan(project):
    build = project("libraries/unplanned_consumer")
    build.configure("-DMAIN=caller.cu").expect(1, "app decides the device link")
    build.make("-DMAIN=host.cpp").expect(0, absent="warning")
    assert images(build.binary / "app") == {"sm_80", "compute_80"}


def test_device_lto_keeps_its_ptx(project):
    build = project("libraries/device_lto", toolkit="12.9")
    build.make().expect(0, absent="warning: (app|solver|whether)").raises("would-jit")
    assert images(build.binary / "app") == {"sm_75", "sm_80", "lto_75", "lto_80", "compute_80"}
    tool("check", build.binary / "app", "--gpu", "H100").expect(0, "jit")


def test_the_device_runtime_raises_no_alarm(project):
    project("libraries/device_runtime").make().expect(0, absent="warning")


@pytest.mark.parametrize("name, code", [("libcublas_static.a", 0), ("libother.a", None)])
def test_only_vendor_archives_are_excused(project, tmp_path, name, code):
    run(
        "ar", "rcs", tmp_path / name, compiled("sm_90", "-c", source=KERNEL.replace("NAME", "solve"), name="solve.o")
    ).expect(0)
    result = project("libraries/prebuilt_archive", f"-DARCHIVE={tmp_path / name}").make()
    result.expect(code, *([] if code == 0 else [r"libother.a\(solve.o\) holds only sm_90"]))


@pytest.mark.parametrize("kind, separable", [("SHARED", "OFF"), ("STATIC", "ON")])
def test_scoped_sources_keep_settings_and_install(project, tmp_path, kind, separable):
    build = project("libraries/installed_scopes", f"-DKIND={kind}", f"-DSEPARABLE={separable}")
    build.make().expect(0, absent="warning")
    run("cmake", "--install", build.binary, "--prefix", tmp_path / "installed").expect(0)

    consumer = Project(tmp_path / "consumer", "libraries/installed_consumer")
    prefixes = f"-DCMAKE_PREFIX_PATH={PREFIX};{tmp_path / 'installed'}"
    consumer.configure(prefixes, "-DGPUS=T4;A100").expect(
        1, r"app declares T4 \(7.5\), but Solver::solver was built for A100, H100"
    )
    consumer.configure(prefixes, "-DGPUS=B200").expect(0, "would JIT its compute_90")
    consumer.make(prefixes, "-DGPUS=A100;H100").expect(0, absent="warning")
    holder = consumer.binary / "app" if kind == "STATIC" else build.binary / "libsolver.so"
    assert images(holder) == {"sm_80", "sm_90", "compute_90", "sm_90a", "compute_90a"}


def test_a_family_scope_in_an_object_library(project):
    build = project("libraries/family_scope")
    build.make().expect(0, absent="warning")
    assert images(build.binary / "app") == {"sm_75", "sm_80", "compute_80", "sm_100f", "compute_100f"}


def test_an_allowed_blanket_scope_keeps_plain_ptx(project):
    build = project("libraries/blanket_scope")
    build.make().expect(0)
    assert images(build.binary / "app") == {"sm_90a", "compute_90a", "compute_90"}


def test_specific_code_under_a_portable_label(project):
    project("libraries/specific_input").make().expect(
        None, "sm_90a code was device-linked into an image labelled sm_90"
    ).raises("mislabelled-link")


@pytest.mark.parametrize("kind", ["STATIC", "SHARED"])
def test_a_library_in_between_does_the_device_link(project, kind):
    build = project("libraries/device_link_between", f"-DKIND={kind}")
    build.make().expect(0, absent="warning")
    tool("inspect", "--kernels", next(build.binary.glob("libbetween.*"))).expect(0, "sm_80", "solve", absent="sm_75")


def test_a_scope_named_from_the_parent_directory(project):
    build = project("libraries/scope_from_parent")
    build.make().expect(0)
    assert images(build.binary / "sub/libsolver.a") == {"sm_90", "compute_90", "sm_90a", "compute_90a"}
