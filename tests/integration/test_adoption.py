"""CudaPortableAdopt.cmake on a project that knows nothing of us."""

import pytest
from harness import NEWEST_CMAKE, adoption_file, defines, images, toolkit_folder

ADOPT = [f"-DCMAKE_PROJECT_TOP_LEVEL_INCLUDES={adoption_file()}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]


@pytest.mark.parametrize("cmake, generator", [("cmake", "Unix Makefiles"), (NEWEST_CMAKE, "Ninja")])
def test_an_old_project_is_taken_over(project, cmake, generator):
    build = project("adoption/old", cmake=cmake, generator=generator, fresh=True)
    build.configure(*ADOPT, "-DCUDA_PORTABLE_GPUS=A100;H100").expect(
        0,
        "replaced CUDA_ARCHITECTURES 'native' of solver",
        "removed .*-arch=sm_37 from CMAKE_CUDA_FLAGS",
        "removed .*sm_52 from COMPILE_FLAGS of .*solve.cpp",
    )
    build.build().expect(0)
    assert images(build.binary / "app") == {"sm_80", "sm_90", "compute_90"}
    assert {name for name in build.tests() if not name.startswith("no_kernels")} == {
        f"{target}.{kind}" for target in ("app", "solver") for kind in ("fatbin", "ptxas", "load", "load_jit")
    }
    build.test().expect(0)
    build.configure("-DCUDA_PORTABLE_DRIVER=535").expect(1, "needs driver 580")


def test_an_audit_changes_nothing(project):
    build = project("adoption/audited")
    build.configure(ADOPT[1]).expect(0)
    before = (build.binary / "compile_commands.json").read_text()
    build.configure(*ADOPT, "-DCUDA_PORTABLE_AUDIT=ON", "-DCUDA_PORTABLE_GPUS=A100;H100").expect(
        0, r"A100 \(8.0\) runs sm_80", r"H100 \(9.0\) would get error 209", "no plain PTX"
    )
    assert (build.binary / "compile_commands.json").read_text() == before and not build.tests()


def test_a_warning_can_be_accepted_without_an_edit(project):
    build = project("adoption/hollow", *ADOPT, "-DCUDA_PORTABLE_ADOPT=verify", "-DCUDA_PORTABLE_GPUS=A100;H100")
    build.make("-DCUDA_PORTABLE_IGNORE=another").expect(
        0, "on_hopper.* is hollow", "drop those GPUs", "-DCUDA_PORTABLE_IGNORE=", absent="guard"
    )
    build.make("-DCUDA_PORTABLE_IGNORE=another;on_hop+er").expect(0, "Linking", absent="hollow:")


def test_cuda_code_is_found_wherever_it_hides(project):
    build = project("adoption/hidden_cuda")
    build.configure(*ADOPT, "-DCUDA_PORTABLE_GPUS=A100").expect(
        0, "not planned, since .*: bare", "removed -arch=sm_70 from add_definitions", "CTest stays off"
    )
    build.build("-v").expect(0, "-DKEPT.*-arch=compute_86", "verify .*from_objects.plan.json")
    for name in ("from_objects", "from_interface", "test"):
        assert images(build.binary / name) == {"sm_80", "compute_80"}


@pytest.mark.parametrize(
    "settings, gpus, expected",
    [
        ({"LIST": "80 90a"}, "A100;H100", "sm_80 sm_90a compute_90"),
        ({"LIST": "90a"}, "A100", "sm_80 compute_80"),
        ({"LIST": "OFF", "WHERE": "flags"}, "H100", "sm_90a compute_90"),
        ({"LIST": "OFF", "WHERE": "dependency"}, "H100", "sm_90a compute_90"),
        ({"LIST": "100f"}, "B200;B300", "sm_100f compute_100 compute_103"),
        ({"LIST": "100a"}, "B200;RTX5090", "sm_100a sm_120 compute_100 compute_120"),
        ({"LIST": "80-virtual 90a-real"}, "H100", "sm_90a compute_80"),
        ({"LIST": "OFF", "WHERE": "native"}, "H100", "sm_90a compute_80"),
        ({"LIST": "90a", "CUDA_PORTABLE_PLAIN_PTX": "8.9"}, "H100", "sm_90a compute_89"),
    ],
)
def test_suffixes_are_kept(project, settings, gpus, expected):
    build = project("adoption/suffixed", *ADOPT, *defines(**settings), f"-DCUDA_PORTABLE_GPUS={gpus}")
    build.configure().expect(0, absent="Warning")
    assert (build.binary / "images").read_text() == expected


@pytest.mark.parametrize(
    "settings, expected",
    [
        ({"LIST": "80", "WHERE": "source", "GUARDED": "ON"}, "sm_80 sm_90 sm_90a compute_90"),
        ({"LIST": "OFF", "WHERE": "source"}, "sm_80 sm_90 sm_90a compute_90 compute_90a"),
        ({"LIST": "OFF", "WHERE": "dependency", "CUDA_PORTABLE_PLAIN_PTX": "NONE"}, "sm_80 sm_90a"),
        ({"LIST": "90a-real", "CUDA_PORTABLE_LEAVE": "app"}, "sm_90a"),
    ],
)
def test_suffixed_code_builds(project, settings, expected):
    build = project("adoption/suffixed", *ADOPT, *defines(**settings), "-DCUDA_PORTABLE_GPUS=A100;H100")
    build.make().expect(0)
    assert images(build.binary / "app") == set(expected.split())


def test_what_a_plan_cannot_reach_is_named_and_verified(project):
    build = project("adoption/out_of_reach", *ADOPT, f"-DCUDA_TOOLKIT_ROOT_DIR={toolkit_folder()}", "-Wno-dev")
    left = ["by_findcuda", "by_command", "by_wrapper"]
    build.configure("-DCUDA_PORTABLE_GPUS=H100").expect(
        0,
        *(f"not planned, since .*{name}" for name in left),
        r"CudaPortable: reached \(CUDA",
        "by_wrapper \\(the project's own",
    )
    build.build("--", "-k0").expect(None, *(f"{name} will not run on H100" for name in left))
    assert images(build.binary / "libreached.a") == {"sm_90", "compute_90"}
    build.configure("-DCUDA_PORTABLE_GPUS=A100").expect(0)
    build.build().expect(0, absent="error")


def test_verifying_changes_no_flag(project):
    build = project("adoption/suffixed", *defines(LIST="75-real", WHERE="flags", GUARDED="ON"))
    build.configure(ADOPT[1]).expect(0)
    before = (build.binary / "compile_commands.json").read_text()
    build.configure(*ADOPT, "-DCUDA_PORTABLE_ADOPT=verify", "-DCUDA_PORTABLE_GPUS=T4;H100").expect(0, absent="sm_")
    assert (build.binary / "compile_commands.json").read_text() == before
    build.build().expect(0, "warning: .*without plain PTX")
    build.make("-DCUDA_PORTABLE_GPUS=T4;A100").expect(None, "app will not run on A100")
    build.make("-DCUDA_PORTABLE_GPUS=T4@535").expect(None, "driver 535")
    build.configure("-DCUDA_PORTABLE_ADOPT=check").expect(1, "plan or verify")
