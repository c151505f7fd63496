"""run --as and the watch on launches, against the driver's test double."""

import functools
import hashlib
import json
import os
import re
import shutil

import pytest
from harness import BUILD, CACHE, PROJECTS, ROOT, compiled, double, program, run, tool, toolkit_folder

FOLDER = PROJECTS / "gpu_tests/stand_in"
FLEET = "sm_75 compute_75 sm_89 compute_89 sm_90 compute_90"
KIB = 1024


def host_built(*arguments, source="", name="out", compiler="g++"):
    """Builds with the host compiler, once for each distinct command."""
    folder = CACHE / hashlib.md5(repr((arguments, source, name, compiler)).encode()).hexdigest()
    if not folder.exists():
        partial = folder.with_suffix(f".{os.getpid()}")
        partial.mkdir(parents=True, exist_ok=True)
        (partial / "source.cpp").write_text(source)
        run(program(compiler), "source.cpp", *arguments, "-o", name, cwd=partial).expect(0)
        if not folder.exists():
            partial.rename(folder)
    return folder / name


def kernels(names=FLEET, *flags, toolkit="13.0"):
    return compiled(names, "-fatbin", *flags, source=(FOLDER / "kernels.cu").read_text(), toolkit=toolkit)


def holding(*fatbins):
    """C++ that puts containers into a program, the first of them under the name `container`."""
    included = "".join(f'.balign 8\\n.incbin \\"{each}\\"\\n' for each in fatbins)
    start = '.pushsection .nv_fatbin, \\"a\\"\\n.globl container\\n.balign 8\\ncontainer:\\n'
    return f'asm("{start}{included}.popsection");\n'


@functools.cache
def steps(*fatbins, define="RUNTIME", link=()):
    source = (FOLDER / "steps.cpp").read_text()
    include = f"-I{toolkit_folder()}/include"
    main = host_built("-c", "-std=c++17", include, f"-D{define}", source=source)
    driver = [f"-L{BUILD}/tests/double/current", "-lcuda"] if define == "DIRECT" else ["-ldl"]
    return host_built(main, *driver, *link, source=holding(*(fatbins or [kernels()])), name="steps")


def stand_in(gpu, *words, app=None, **settings):
    options = ["--as", gpu] if gpu else []
    return tool("run", *options, "--", app or steps(), *words, env=double(**settings))


def plan_for(folder, app, gpus, images, **more):
    """A plan as an installed test has it, in which the one container is the target's."""
    plan = {"schema": 1, "target": "app", "binary": str(app), "gpus": gpus, "images": images.split()}
    plan["parts"] = [{"name": "app", "owner": "target", "files": [str(app)]}]
    (folder / "plan.json").write_text(json.dumps(plan | more))
    return ["--plan", folder / "plan.json"]


@pytest.fixture(params=["runtime", "lazy", "now"])
def any_route(request):
    """The program, getting the driver's functions in each way that we stand in the middle of."""
    return steps() if request.param == "runtime" else steps(define="DIRECT", link=(f"-Wl,-z,{request.param}",))


def test_the_program_sees_the_other_gpu(any_route):
    questions = [f"attribute {number}" for number in (75, 76, 97, 81, 39, 106, 16, 120, 127, 109, 111)]

    def answers(gpu):
        text = stand_in(gpu, *questions, "get plain 6", "occupancy plain 256 0", app=any_route).expect(0).text
        return [int(each) for each in re.findall(r"(?m)^[a-z]+ [a-z0-9 ]+: (\d+)$", text)]

    assert answers("T4") == [7, 5, 64 * KIB, 64 * KIB, 1024, 16, 40, 0, 0, 0, 0, 75, 4]
    assert answers("L4") == [8, 9, 99 * KIB, 100 * KIB, 1536, 24, 58, 0, 0, 1 << 27, KIB, 89, 6]
    assert answers("8.9")[6] == answers("RTX 4090 Laptop")[6] == 132
    assert answers(None) == answers("90") == [9, 0, 227 * KIB, 228 * KIB, 2048, 32, 132, 1, 1, 1 << 27, KIB, 90, 8]


def test_names_and_occupancy_agree():
    stand_in("T4", "name 99", "name 7", "get greedy 0", "best greedy", "best plain", "available plain 4 32").expect(
        0,
        r"\[NVIDIA T4 \(stand-in\)\]",
        r"\[NVIDIA\]",
        "get greedy 0: 512",
        "best greedy: 400512",
        "best plain: 401024",
        "available plain 4 32: 16384",
        r"Stood in for T4 \(7.5\).*CUDA_PORTABLE_RUN_AS=75",
    )


@pytest.mark.parametrize("name, major", [("libmine.so", 7), ("libcublas.so.13", 9), ("libcudnn-0123abcd.so.9", 9)])
def test_nvidias_libraries_see_the_real_gpu(name, major):
    source = """#include <dlfcn.h>
    extern "C" int seen_major() {
      int (*get)(int*, int, int), major;
      void* driver = dlopen("libcuda.so.1", RTLD_NOW);
      auto look_up = (int (*)(const char*, void*, int, long, int*))dlsym(driver, "cuGetProcAddress_v2");
      look_up("cuDeviceGetAttribute", &get, 2000, 0, nullptr);
      return get(&major, 75, 0), major;
    }"""
    library = host_built("-shared", "-fPIC", source=source, name=name)
    stand_in("T4", f"library {library}", "attribute 75").expect(0, f"{name}: {major}\nattribute 75: 7")


@pytest.mark.parametrize("verb", ["launch", "per-thread", "node", "typed-node", "update"])
def test_shared_memory_is_held_to_the_limit(verb, any_route):
    def launch(gpu, size):
        return stand_in(gpu, f"allow plain {size}", f"{verb} plain 32 {size}", app=any_route)

    launch("T4", 64 * KIB).expect(0, "the driver ran plain" + " on the thread's" * (verb == "per-thread"))
    launch("T4", 64 * KIB + 1).expect(
        1,
        r"32 65537: error 1\n",
        r"error: kernel plain needs 65537 bytes of shared memory for a block; T4 \(7.5\) has 64 KiB",
        absent="the driver ran",
    )


@pytest.mark.parametrize(
    "refused, error, message, allowed",
    [
        ("launch greedy 544 0", 701, r"544 threads in a block; with its 10\d registers.* 512", "launch greedy 512 0"),
        ("launch bounded 257 0", 1, "__launch_bounds__ for T4 .* allow 256", "launch bounded 256 0"),
        ("cluster plain 32 2", 912, "clusters of 2 blocks; T4 .* has no clusters", "cluster plain 32 1"),
        ("window plain 32 4096", 1, "access policy window", "window plain 32 0"),
        ("cooperative plain 512 81", 720, "81 blocks.* holds 80 on its 40", "cooperative plain 512 80"),
    ],
)
def test_other_limits(refused, error, message, allowed):
    stand_in("T4", refused).expect(1, f"{refused}: error {error}", message, absent="the driver ran")
    stand_in("T4", allowed).expect(0, "the driver ran")
    stand_in("90", refused).expect(0, "the driver ran")
    stand_in("T4", refused, allowed).expect(0, absent="error:")
    stand_in("T4", allowed, refused, "launch other 1 0").expect(1, message)


def test_limits_that_need_more_than_a_launch():
    stand_in("L4", "node-cluster plain 32 2").expect(1, "has no clusters")
    stand_in("75", "cooperative plain 512 81").expect(0)
    words = [f"allow plain {33 * KIB}", f"launch plain 32 {33 * KIB}"]
    stand_in("T4", *words, DOUBLE_STATIC_SHARED=32 * KIB).expect(1, r"needs 65 KiB .*\(32 KiB of it static\)")
    stand_in("T4", *words, DOUBLE_STATIC_SHARED=31 * KIB).expect(0)


def test_a_refused_attribute_is_only_a_probe():
    probe = f"allow plain {80 * KIB}"
    stand_in("T4", probe, "tensor-map").expect(0, "81920: error 1", "tensor-map: error 801", "probed for more")
    stand_in("T4", probe, "check").expect(
        1, r"kernel plain needs 80 KiB of shared memory for a block; T4 \(7.5\) has 64"
    )
    stand_in("90", probe, "tensor-map", "check").expect(0, absent="probed")


def test_older_code_is_not_overlapped():
    stand_in("L4", "overlap plain 32 1").expect(0, "ran plain\n")
    stand_in("90", "overlap plain 32 1").expect(0, "ran plain overlapping")


def test_a_hollow_kernel_must_not_be_launched(tmp_path):
    stand_in("L4", "launch hopper_only 1 0").expect(1, r"hopper_only .* is hollow on L4").raises("hollow-launch")
    stand_in("L4", "get hopper_only 0", "launch plain 1 0").expect(0)
    stand_in("90", "launch hopper_only 1 0").expect(0)


def test_the_plan_gives_the_product_and_ignore(tmp_path):
    gpus = [{"name": "L40S", "sm": 89}, {"name": "L4", "sm": 89}, {"name": "H100", "sm": 90}]
    words = ["--", steps(), "attribute 16", "launch hopper_only 1 0", "cluster plain 32 2"]
    tool("run", "--as", 89, *plan_for(tmp_path, steps(), gpus, FLEET), *words, env=double()).expect(1, "16: 58")
    ignoring = plan_for(tmp_path, steps(), gpus, FLEET, ignore=["^hopper", "^plain$"])
    tool("run", "--as", 89, *ignoring, *words, env=double()).expect(0, "error 912")


def test_code_for_newer_gpus_is_refused_only_if_it_is_launched():
    specific = compiled("sm_90a", "-fatbin", source='extern "C" __global__ void wide(int* out) { *out = 1; }')
    app = steps(kernels(), specific)
    stand_in("T4", "launch plain 1 0", app=app).expect(0)
    stand_in("T4", "second-module", "launch wide 1 0", app=app).expect(1, "wide has no image for T4").raises(
        "launch-refused"
    )


@pytest.mark.parametrize(
    "words, code, message",
    [
        (["launch plain 32 50000"], 1, "error: a launch of kernel plain failed: error 1(.|\n)*never took the error"),
        (["launch plain 2048 0", "launch other 1 0"], 1, "2048 threads(.|\n)*never took the error"),
        (["launch plain 1 0", "launch plain 2048 0"], 1, "never took the error"),
        (["launch plain 2048 0", "launch plain 1024 0"], 0, "Double 90 .9.0.[.]\n$"),
        (["launch plain 2048 0", "clear", "launch other 1 0"], 0, "warning: .*(.|\n)*took the error"),
        (["launch plain 2048 0", "clear"], 0, "took the error"),
        (["launch plain 2048 0", "clear", "launch other 2048 0"], 1, "error: a launch of kernel other"),
        (["cluster plain 2048 1", "launch other 1 0"], 0, "may have handled"),
        (["cooperative plain 32 0"], 0, "Its grid was empty"),
        (["cluster plain 2048 1"], 1, "launched nothing in its place"),
        (["launch crash 1 0", "sync"], 1, "error 719(.|\n)*last launch before it was of kernel crash"),
        (["launch crash 1 0"], 1, "error 719"),
        (["launch crash 1 0", "sync", "reset", "launch plain 1 0"], 0, "warning: a kernel went wrong"),
        (["fork", "launch crash 1 0", "sync", "check"], 0, "warning: a kernel went wrong"),
        (["fork", "launch crash 1 0", "sync"], 1, "error: a kernel went wrong"),
    ],
)
def test_a_plain_run_sees_failed_launches(words, code, message):
    stand_in(None, *words).expect(code, message)


def test_an_unnoticed_launch_has_its_code():
    stand_in(None, "launch plain 2048 0").expect(1).raises("launch-failed")


def test_a_kernel_that_loads_on_neither_gpu_fails():
    app = steps(kernels(), compiled("sm_120a", "-fatbin", source='extern "C" __global__ void wide(int* p) { *p = 1; }'))

    log = "[0][1][CUDA][E] Kernel (wide) cannot be found [0][1][CUDA][E] Returning 209 (X) from cuLibraryGetKernel"
    script = f'"$0" second-module && echo "{log}" > $CUDA_LOG_FILE'
    tool("run", "--as", "T4", "--", "sh", "-c", script, app, env=double()).expect(1, "wide").raises("kernel-not-loaded")
    # A library of NVIDIA's, whose code does not pass us, may ask for a kernel only to learn whether it is there.
    tool("run", "--as", "T4", "--", "sh", "-c", script.replace("wide", "nccl"), app, env=double()).expect(0)


def test_a_fault_in_the_drivers_log_fails():
    def logging(error):
        script = f'echo "[0][1][CUDA][E] Returning {error} (X) from cuMemcpy2D" > $CUDA_LOG_FILE'
        return tool("run", "--", "sh", "-c", script, env=double())

    logging(719).expect(1, "error 719").raises("device-fault")
    logging(600).expect(0)


def test_an_old_driver_cannot_name_kernels():
    app = steps(kernels(toolkit="12.0"))
    settings = double("before_r550", DOUBLE_CUDA=12020)
    tool("run", "--as", "T4", "--", app, "cluster plain 32 2", env=settings).expect(1, "a kernel needs clusters")
    tool("run", "--as", "T4", "--", app, "launch plain 32 0", env=settings).expect(0)


def test_launches_are_held_against_gpus_that_are_not_rehearsed(tmp_path):
    app = steps(kernels("sm_75 sm_90 sm_120 compute_120"))
    gpus = [{"name": "T4", "sm": 75}, {"name": "H100", "sm": 90}, {"name": "RTX 5090", "sm": 120}]
    plan = plan_for(tmp_path, app, gpus, "sm_75 sm_90 sm_120 compute_120")

    def launch(size, *words, kernel="plain", options=plan):
        words = [f"allow {kernel} {size}", f"launch {kernel} 32 0", f"launch {kernel} 32 {size}", *words]
        return tool("run", *options, "--", app, *words, env=double())

    launch(128 * KIB).expect(
        0, r"warning: kernel plain needs 128 KiB .*RTX 5090 \(12.0\) has 99 KiB", "T4 .* has 64"
    ).raises("launch-over-limit")
    launch(99 * KIB).expect(0, "T4 .* has 64", absent="5090")
    launch(227 * KIB).expect(0, "Probably sized for this GPU", absent="warning")
    launch(128 * KIB, kernel="hopper_only").expect(0, "5090", absent="T4")
    launch(67 * KIB, kernel="with_tile").expect(0, "needs 99 KiB .*T4", absent="5090")
    launch(0, "launch greedy 1024 0", "cooperative plain 1024 264").expect(
        0, "greedy needs 1024 threads.*RTX 5090", absent="cooperative launch"
    )
    launch(128 * KIB, options=["--gpu", "A100", "--gpu", "RTX5090"]).expect(0, "RTX5090 .* has 99", absent="A100")
    rehearsed = plan_for(tmp_path, steps(), gpus[:2], FLEET)
    tool("run", *rehearsed, "--", steps(), "cluster plain 32 2", env=double()).expect(0, absent="warning")


def test_the_oldest_driver(any_route, tmp_path):
    fatbin = kernels(toolkit="12.0")
    app = steps(fatbin) if any_route == steps() else steps(fatbin, define="DIRECT")
    lack = r"cuStreamGetDevice came with CUDA 12.8; T4 \(7.5\) with driver 535 has CUDA 12.2"
    stand_in("T4@535", "new-call", "check", app=steps(fatbin)).expect(1, "new-call: error 36", lack)
    stand_in("T4@570", "new-call", "check", app=app).expect(0, absent="cuStreamGetDevice")
    probes = ["look-up cuFuncGetName", "dlsym cuFuncGetName", "dlsym cuKernelGetAttribute", "launch plain 1 0"]
    stand_in("T4@535", *probes, app=app).expect(0, "Name: 0\n.*Name: 0\n.*Attribute: 1", absent="warning")
    gpus = [{"name": "T4", "sm": 75, "driver": "535"}, {"name": "H100", "sm": 90}]
    plan = plan_for(tmp_path, app, gpus, FLEET)
    tool("run", "--as", 75, *plan, "--", app, "new-call", env=double()).expect(int(app != steps(fatbin)), lack).raises(
        "driver-lacks-call"
    )


def test_a_linked_function_that_the_driver_lacks_ends_the_program():
    def linked(binding):
        return steps(kernels(toolkit="12.0"), define="DIRECT", link=(f"-Wl,-z,{binding}",))

    stand_in("T4@535", "launch plain 1 0", app=linked("lazy")).expect(0)
    stand_in("T4@535", "new-call", app=linked("lazy")).expect(
        1, "code 127", "error: cuStreamGetDevice", absent="new-call:"
    )
    stand_in("T4@535", "launch plain 1 0", app=linked("now")).expect(1, "code 127", absent="the driver ran")


def test_a_program_may_ask_for_the_drivers_version():
    fatbin = kernels(toolkit="12.0")
    stand_in("T4@535", "version", app=steps(fatbin, define="DIRECT")).expect(0, "version: 12020")
    stand_in("T4@535", "version", app=steps(fatbin)).expect(0, "version: 13000")
    stand_in("T4@535", "new-call", "check", app=steps(fatbin, define="ASKS_VERSION")).expect(
        77, "cuStreamGetDevice came", "asks a static CUDA runtime"
    )
    stand_in("T4@535").expect(1, "will not run on T4 .* driver 535: error 35")


def test_a_cubin_with_no_ptx_proves_no_failure(tmp_path):
    shutil.copy(kernels("sm_75"), tmp_path / "sm75")
    making = [f"compile {tmp_path}/sm", "check"]
    stand_in("T4", *making).expect(77, "proves nothing.*no PTX for its sm_75")
    stand_in("T4", "cluster plain 32 2", *making).expect(1, "error: kernel plain needs clusters")
    stand_in("T4", "fail-as 75").expect(1, "exited with code 1")


def test_the_real_gpus_own_cubin_is_held_to_the_limits():
    app = steps(kernels("sm_75 sm_90"))
    stand_in("T4", "launch plain 1 0", app=app).expect(0, "0 kernels ran as that GPU's code, and 1 did not")
    stand_in("T4", "cluster plain 32 2", app=app).expect(1).raises("launch-refused")
    stand_in("T4", "launch plain 1 0", "exit 1", app=app).expect(1).raises("program-failed")


def test_static_cublas_sees_the_real_gpu_only_where_it_must():
    source = "namespace cublas::internal { __global__ void kernel(int* out) { *out = 1; } }"
    app = steps(kernels(), compiled("sm_75 sm_90", "-fatbin", "-std=c++17", source=source))
    stand_in("T4", "attribute 75", app=app).expect(0, "attribute 75: 7", "Stood in for T4")
    app = steps(kernels(), compiled("sm_75", "-fatbin", "-std=c++17", source=source))
    stand_in("T4", "attribute 75", "get plain 5", app=app).expect(0, "75: 9", "5: 75", "linked statically")
    stand_in("T4", "exit 1", app=app).expect(77, "proves nothing")


def test_what_the_stand_in_itself_lacks_is_no_failure():
    app = steps(kernels("sm_80 compute_80"))
    small = {"app": app, "DOUBLE_GPUS": 89}
    stand_in("A100", "attribute 97", **small).expect(0, f"97: {99 * KIB}")
    stand_in("A100", f"allow plain {128 * KIB}", "check", **small).expect(77, "needs 128 KiB .* this GPU, Double 89")
    stand_in("A100", f"allow plain {164 * KIB}", "check", **small).expect(1, "A100 .* has 163 KiB")
    stand_in("A100", "launch plain 1024 0", app=app, DOUBLE_REGISTERS=100).expect(77, "the registers for 1024 threads")


def test_older_ptx_than_the_gpu_would_run_proves_no_failure():
    app = steps(kernels("sm_75 compute_75 sm_89"))
    stand_in("L4", app=app).expect(0, "there is no PTX for its sm_89").raises("stand-in-limited")
    stand_in("L4", "launch plain 1 0", "exit 1", app=app).expect(
        77, "it ran compute_75, while L4 .* would run sm_89. Add PTX 89"
    )
    stand_in("L4", "launch greedy 1024 0", "get greedy 6", app=app).expect(0, "greedy 6: 89")
    stand_in("L4", "cluster plain 32 2", "check", app=app).expect(1, "has no clusters")


def test_a_kernel_that_reads_its_multiprocessor_sees_them_all():
    app = steps(kernels("compute_75", "-DREADS_SMID"))
    stand_in("T4", "attribute 16", "cooperative plain 1024 132", app=app).expect(0, "16: 132", "reads %smid")


def test_a_plug_in_whose_code_is_never_loaded_fails():
    plug_in = host_built("-shared", "-fPIC", source=holding(kernels()), name="plug_in.so")
    host = host_built("-ldl", source="#include <dlfcn.h>\nint main(int, char** words) { return !dlopen(words[1], 2); }")
    # It launches nothing, which is a failure of its own.
    tool("run", "--as", "T4", "--code", plug_in, "--", host, plug_in, env=double()).expect(1, "Stood in", "nothing was")


def test_the_table_says_which_gpus_can_be_rehearsed(project):
    build = project("gpu_tests/rehearsable")
    build.configure().expect(0, r"rehearsed: T4, H100\. -DCUDA_PORTABLE_PTX=ALL lets tests stand in for L4\.")
    assert [name for name in build.tests() if "run_as" in name] == ["app.run_as_75", "app.run_as_90"]
    build.configure("-DCUDA_PORTABLE_PTX=ALL").expect(0, r"rehearsed: T4, L4, H100\.", absent="lets tests")
    assert sum("run_as" in name for name in build.tests()) == 3


def test_no_rehearsal_is_reported_without_the_module():
    tool("run", "--as", "T4", "--", "env", "-u", "LD_AUDIT", steps(), env=double()).expect(
        77, "did not load", absent="Stood in|Rehearsed"
    )
    stand_in("T4", "attribute 75", CUDA_PORTABLE_WATCH="OFF").expect(0, "75: 9", "saw the real GPU", absent="Stood in")
    stand_in(None, "launch crash 1 0", CUDA_PORTABLE_WATCH="OFF").expect(0, "Not watched: launches")
    stand_in("T5").expect(2, "unknown GPU")


@pytest.mark.parametrize("size, message", [(30000, "error 719"), (500000, "Not watched: launches")])
def test_thread_local_data_does_not_stop_a_watched_program(size, message):
    source = f"thread_local char block[{size}]; char* start() {{ return block; }}"
    library = host_built("-shared", "-fPIC", "-ftls-model=initial-exec", source=source, name="libblock.so")
    app = steps(link=("-Wl,--no-as-needed", library))
    stand_in(None, "launch crash 1 0", app=app).expect(int(size < 65536), message, "steps exited with code 0")


def test_the_modules_declarations_match_the_toolkits():
    include = f"-I{toolkit_folder()}/include"
    run("g++", "-std=c++20", "-fsyntax-only", include, f"-I{ROOT}/src", FOLDER / "abi_check.cpp").expect(0)


def test_the_module_works_on_aarch64():
    qemu, compiler = program("qemu-aarch64"), "aarch64-linux-gnu-g++"
    sources = sorted((ROOT / "src/device/module").glob("*.cpp"))
    headers = [*sorted((ROOT / "src/device").glob("**/*.hpp")), ROOT / "src/compat/launch_rules.hpp"]
    # The text is what tells the cache of a change.
    digest = hashlib.md5(b"".join(each.read_bytes() for each in sources + headers)).hexdigest()
    flags = ["-std=c++20", "-shared", "-fPIC", "-fno-exceptions", "-fno-threadsafe-statics", f"-I{ROOT}/src"]
    unity = f"// {digest}\n" + "".join(f'#include "{each}"\n' for each in sources)
    module = host_built(*flags, source=unity, compiler=compiler)
    driver = 'extern "C" int cuDeviceGetAttribute(int* value, int, int) { return *value = 9, 0; }'
    libcuda = host_built("-shared", "-fPIC", source=driver, name="libcuda.so.1", compiler=compiler)
    main = """extern "C" int cuDeviceGetAttribute(int*, int, int), printf(const char*, ...);
    int main() { int major; cuDeviceGetAttribute(&major, 75, 0); printf("major %d\\n", major); }"""
    app = host_built(libcuda, source=holding(kernels()) + main, compiler=compiler)

    def emulate(*options):
        command = [qemu, "-L", "/usr/aarch64-linux-gnu", *options, app]
        return tool("run", "--as", "T4", "--", *command, env=double())

    emulate("-E", f"LD_AUDIT={module}").expect(0, "major 7", "Stood in for T4", "warning: nothing was JITted")
    emulate().expect(77, "major 9", "did not load")
