"""run --as for programs that make their code as they run, against the driver's double and the real NVRTC."""

import json
import re
import shutil
import sys

import pytest
from harness import ROOT, compiled, double, nvcc, run, tool, toolkit_folder
from test_stand_in import FOLDER, kernels

PACKED = r"""extern "C" __global__ void store(unsigned long long* pair) {
  asm("{ .reg .pred p; setp.ne.b64 p, %0, 0; @p fma.rn.f32x2 %0, %0, %0, %0; }" : "+l"(*pair)); }"""
HOLLOW_ON_HOPPER = """extern "C" __global__ void old(int* out) {
#if __CUDA_ARCH__ < 800
  *out = 1;
#endif
}"""


def settings(**more):
    return double(PYTHONPATH=FOLDER, PYTHONDONTWRITEBYTECODE=1) | more


def python(gpus, script, *options, **more):
    command = [sys.executable, "-c", f"from toy_cuda import *\n{script}"]
    return tool("run", "--as", gpus, *options, "--", *command, env=settings(**more))


@pytest.fixture
def nvrtc():
    found = sorted(toolkit_folder().glob("lib*/libnvrtc.so.*"))
    if not found:
        pytest.skip("this toolkit has no NVRTC")
    return found[0]


def test_a_cubin_from_nvrtc_runs_as_its_ptx(nvrtc, tmp_path):
    ptx = tmp_path / "ptx"
    python("T4", "check(launch(load(compile_cubin())))", NVRTC=nvrtc, DOUBLE_PTX_FILE=ptx).expect(
        0, "1 kernel ran as that GPU's code, and 0 did not"
    )
    assert ".target sm_75" in ptx.read_text() and "750" in ptx.read_text()


def test_a_newer_gpus_ptx_is_rewritten_for_this_one(nvrtc, tmp_path):
    ptx, script = tmp_path / "k.ptx", f"check(launch(load(compile_cubin({PACKED!r}, 'a'))))"
    python("RTX5090", script, NVRTC=nvrtc, DOUBLE_PTX_FILE=ptx).expect(0, "1 kernel ran as")
    run(nvcc().with_name("ptxas"), "-arch=sm_90a", ptx, "-o", tmp_path / "k.cubin").expect(0)
    python("RTX5090", script, NVRTC=nvrtc, DOUBLE_JIT_ERROR=218).expect(77, "did not load on this GPU .error 218")


def test_invalid_ptx_is_the_programs_own_fault():
    python("T4", "load(b'.version 8.0\\n.target sm_75\\nnonsense')", DOUBLE_JIT_ERROR=218).expect(1, "error 218")


def test_several_gpus_give_one_table_and_one_report():
    script = f"print('own output'); check(launch(load_file('{kernels()}', 'plain'), 80 * 1024))"
    python("T4,L4", script, "--as", "V100").expect(
        1, r"T4 \(7.5\) +failed +0 +0\n +L4 \(8.9\) +passed +1 +0\n +V100 \(7.0\) +failed", "CUDA error 209"
    ).raises("launch-refused", "request-refused")
    report = python("T4,L4", script, "--json").expect(1, "own output").raises("summary").json
    assert [(row["gpu"], row["outcome"], row["kernels"]["rehearsed"]) for row in report["gpus"]] == [
        ("T4", "failed", []),
        ("L4", "passed", ["plain"]),
    ]
    pytest.importorskip("jsonschema").validate(report, json.loads((ROOT / "schemas/run.schema.json").read_text()))


def test_a_preset_names_the_gpus():
    tool("run", "--preset", "perlmutter", "--", "true", env=double()).expect(0, "Stood in for A100").raises(
        "nothing-jitted"
    )
    tool("run", "--memory", "4GiB", "--", "true", env=double()).expect(2, "need --as")
    tool("run", "--as", "T4", "--memory", "lots", "--", "true", env=double()).expect(2, "not a size")


def test_memory_is_counted_by_every_route():
    script = """on_device, on_host = (c_int * 8)(1, 0, 1, 0), (c_int * 8)(1, 0, 2, 0)
for take, more, give in [("cuMemAlloc_v2", [], "cuMemFree_v2"), ("cuMemAllocAsync", [None], "cuMemFreeAsync"),
    ("cuMemAllocFromPoolAsync", [None, None], "cuMemFreeAsync"), ("cuMemCreate", [on_device, None], "cuMemRelease")]:
    held = [allocate(1 / 64, take, *more) for _ in range(15 * 64)]
    assert not any(error for error, _ in held) and memory() == (0, 15)
    assert allocate(1 / 64, take, *more)[0] == 2
    assert allocate(1, "cuMemCreate", on_host, None)[0] == 0
    for _, address in held:
        getattr(driver, give)(address, None)
    assert memory() == (15, 15)
allocate(15), driver.cuDevicePrimaryCtxReset_v2(0), check(allocate(15)[0])"""
    python("T4", script).expect(0, "where there is 15.0 GiB in all")


def test_the_size_of_memory_can_be_chosen():
    script = "print('has', memory()[1]); check(allocate(20)[0])"
    python("T4,7.5", script).expect(1, "has 15.0(.|\n)*has 80.0")
    python("T4", script, CUDA_PORTABLE_MEMORY="40GiB").expect(0, "has 40.0")
    python("T4", script, "--memory", "real", CUDA_PORTABLE_MEMORY="1GiB").expect(0, "has 80.0")
    python("L4", script, DOUBLE_FREE_GIB=10).expect(77, "no room for another 20.0 GiB")


def test_the_other_ways_to_launch_and_ask():
    script = f"""kernel = load_file('{kernels()}', 'plain')
driver.cuFuncSetAttribute(kernel, 8, 80000)
node = (c_size_t * 32)(0, 0, kernel.value, 1 | 1 << 32, 1 | 1 << 32, 1 | 1 << 32, 80000)
resource = (c_int * 64)()
driver.cuFuncSetSharedSize(kernel, 80000), driver.cuDeviceGetDevResource(0, resource, 1)
driver.cuGraphAddDependencies_v2(None, None, None, node, 1)
print(driver.cuGraphAddNode_v3(byref(c_void_p()), None, None, None, None, node),
      driver.cuGraphNodeSetParams_v2(None, node),
      driver.cuLaunchGrid(kernel, 1, 1), driver.cuStreamSetAttribute(None, 1, (c_size_t * 8)(1, 4096)),
      driver.cuTensorMapEncodeIm2colWide(), resource[24])"""
    python("T4", script).expect(1, "1 1 1 1 801 40", "edge is ordinary")
    python("H100", script).expect(0, "0 0 0 0 0 132", "edge is programmatic")


def test_looking_up_functions_on_an_old_driver():
    python("T4@535", "look_up('cuGraphAddDependencies', 12030)()").expect(0, "the first revision ran")
    script = "look_up('cuInit', 13010); print('own version'); look_up('cuInit', 13020)"
    python("T4@590", script).expect(1, "own version", "CUDA error 1")
    python("T4@580", script).expect(0)


def test_every_function_that_launches_loads_or_describes_is_accounted_for():
    headers = [
        toolkit_folder() / "include/cuda.h",
        *ROOT.glob(".deps/pypi/*/lib/*/site-packages/nvidia/*/include/cuda.h"),
    ]
    declared = {name for header in headers for name in re.findall(r"CUDAAPI (cu[A-Za-z0-9]+)", header.read_text())}
    kinds = (
        "Launch|Load|LinkAdd|TensorMapEncode|Occupancy|DevResource$|^cuDevice(Get|Total|Compute)|^cuMem(Alloc|Create)"
    )
    kinds += "|Graph(Exec)?(Add)?(Kernel)?Node(Set.*)?$"
    sources = "".join(each.read_text() for each in (ROOT / "src/device/module").glob("*.cpp"))
    hooked = set(re.findall(r'\{"(cu\w+)",\s+[A-Za-z]', sources))
    left_alone = {
        "they run no kernel that was not seen before": """GraphLaunch LaunchHostFunc GraphNodeSetEnabled
            GraphAddChildGraphNode GraphExecChildGraphNodeSetParams""",
        "the code was chosen when its module was loaded": "FuncLoad FuncIsLoaded ModuleGetLoadingMode",
        "the memory need not be on the GPU": "MemAllocHost MemAllocManaged",
        "they split what the program was told of": "GreenCtxGetDevResource",
        "they tell of this machine, or of limits that all GPUs since 6.0 share": """
            DeviceGet DeviceGetCount DeviceGetUuid DeviceGetLuid DeviceGetPCIBusId DeviceGetByPCIBusId
            DeviceGetMemPool DeviceGetDefaultMemPool DeviceGetProperties DeviceGetP2PAttribute
            DeviceGetP2PAtomicCapabilities DeviceGetHostAtomicCapabilities DeviceGetGraphMemAttribute
            DeviceGetNvSciSyncAttributes DeviceGetTexture1DLinearMaxWidth DeviceGetExecAffinitySupport
            DeviceGetCliqueCount DeviceGetCliqueInfo DeviceGetFabricClusterUuid""",
    }
    excused = {f"cu{name}" for names in left_alone.values() for name in names.split()}
    assert {name for name in declared if re.search(kinds, name)} - hooked - excused == set()
    assert "cuLaunchKernel" in declared & hooked


def test_caches_are_kept_apart_and_the_users_start_up_file_still_runs(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('their start')")
    (tmp_path / "torch.py").write_text("class backends:\n class cuda:\n  enable_mem_efficient_sdp = print")
    script = "import torch; print(os.environ['TRITON_CACHE_DIR'])"
    more = {"PYTHONPATH": f"{FOLDER}:{tmp_path}", "XDG_CACHE_HOME": tmp_path, "TRITON_CACHE_DIR": "theirs"}
    python("T4", script, **more).expect(0, f"their start\nFalse\n{tmp_path}/cuda-portable/as-75-on-90/", "was steered")
    python("L4", script, **more).expect(0, f"their start\n{tmp_path}/cuda-portable/as-89-on-90/", absent="steered")


def test_each_test_of_a_suite_is_judged_by_itself(tmp_path):
    hollow = compiled("sm_75 sm_90", "-fatbin", source=HOLLOW_ON_HOPPER)
    (tmp_path / "test_suite.py").write_text(f"""from toy_cuda import *
plain, old = load_file('{kernels()}', 'plain'), load_file('{hollow}', 'old')
def test_sound(): check(launch(plain))
def test_hollow_here(): launch(old); assert False
def test_hollow_here_again(): launch(old); assert False
def test_ignores_a_refusal(): launch(plain, 80 * 1024)
def test_wrong(): launch(plain); assert False
""")
    command = [sys.executable, "-m", "pytest", "-v", "-rs", "-p", "no:cacheprovider"]

    def suite(*options):
        return tool("run", "--as", "T4", "--", *command, *options, env=settings(), cwd=tmp_path)

    suite().expect(
        1,
        "sound PASSED",
        "here SKIPPED",
        "again SKIPPED",
        "refusal FAILED",
        "wrong FAILED",
        "old is hollow in the sm_90",
    )
    suite("-k", "sound or hollow").expect(0, "could not carry 2 tests")
    suite("-k", "hollow", "-p", "no:cuda_portable").expect(77, "proves nothing")
    shutil.copytree(ROOT / "python/cuda_portable", tmp_path / "cuda_portable")
    wheels = ["-k", "refusal", "-p", "cuda_portable.pytest_plugin"]
    run(*command, *wheels, env=settings(), cwd=tmp_path).expect(0, "1 passed")
    command[:0] = ["env", f"PYTHONPATH={FOLDER}"]
    suite(*wheels).expect(1, "refusal FAILED")
