"""doctor, on nodes made of the driver's test double."""

import ctypes.util
import shutil

import pytest
from harness import BUILD, compiled, double, nvcc, tool


def node(tmp_path, folder, library_version, kernel_version="580.95.05"):
    (tmp_path / folder).mkdir()
    shutil.copy(BUILD / "tests/double/current/libcuda.so.1", tmp_path / folder / f"libcuda.so.{library_version}")
    (tmp_path / folder / "libcuda.so.1").symlink_to(f"libcuda.so.{library_version}")
    (tmp_path / "version").write_text(
        f"NVRM version: NVIDIA UNIX x86_64 Kernel Module  {kernel_version}  Mon\nGCC version: 12.2.0\n"
    )
    return double(LD_LIBRARY_PATH=tmp_path / folder, CUDACXX=nvcc())


@pytest.mark.parametrize(
    "folder, version, settings, code, message",
    [
        (
            "lib",
            "580.95.05",
            {},
            0,
            r"Double 90(.|\n)*580.95.05, supports CUDA up to 13.0"
            r"(.|\n)*Toolkit: +CUDA 13.0(.|\n)*does not matter[^\n]*\n$",
        ),
        ("lib", "580.95.05", {"DOUBLE_CUDA": 12080}, 0, "matters: .*error 35"),
        ("stubs", "0", {"DOUBLE_INIT_ERROR": 34}, 1, "toolkit's stub"),
        ("lib", "580.95.05", {"CUDA_FORCE_PTX_JIT": 1}, 0, "unset CUDA_FORCE_PTX_JIT"),
    ],
)
def test_doctor(tmp_path, folder, version, settings, code, message):
    tool("doctor", "--kernel-info", tmp_path, env=node(tmp_path, folder, version) | settings).expect(code, message)


def test_faults_of_the_node(tmp_path):
    def doctor(folder, version, **settings):
        place = tmp_path / str(len(list(tmp_path.iterdir())))
        place.mkdir()
        return tool("doctor", "--kernel-info", place, env=node(place, folder, version) | settings)

    doctor("compat", "570.26", DOUBLE_INIT_ERROR=803).expect(1).raises("stale-compat")
    doctor("compat", "595.45.04", DOUBLE_INIT_ERROR=804).expect(1).raises("compat-unsupported")
    doctor("compat", "595.45.04").expect(0).raises("compat-in-use")
    doctor("lib", "575.57.08", DOUBLE_INIT_ERROR=803).expect(1).raises("driver-mismatch")
    doctor("lib", "580.95.05", DOUBLE_INIT_ERROR=999).expect(1).raises("driver-not-starting")
    doctor("lib", "580.95.05", CUDA_VISIBLE_DEVICES="").expect(1).raises("gpus-hidden")


@pytest.mark.skipif(bool(ctypes.util.find_library("cuda")), reason="this machine has the driver's library")
def test_a_kernel_driver_without_its_library(tmp_path):
    node(tmp_path, "unused", "580.95.05")
    tool("doctor", "--kernel-info", tmp_path).expect(1).raises("driver-library-missing")


def test_doctor_with_a_binary():
    tool("doctor", compiled("sm_80 compute_80"), env=double()).expect(0, "runs on Double 90.*after a JIT")
    tool("doctor", compiled("sm_80"), env=double()).expect(1, "error 209(.|\n)*code=sm_90")
    tool("doctor", compiled("sm_90"), env=double(CUDA_FORCE_PTX_JIT=1)).expect(1, "unset the JIT variable").raises(
        "jit-variable"
    )
    tool("doctor", compiled("sm_80"), env=double(DOUBLE_INIT_ERROR=100)).expect(77, "none usable", "sm_80")
