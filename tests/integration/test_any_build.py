"""`cuda-portable build` around Make and shell scripts, and `plan` without CMake."""

import os
import signal
import subprocess
import time

import pytest
from harness import TOOL, compiled, environment, images, not_on_windows, nvcc, on_path, program, tool, write_script

pytestmark = not_on_windows("`build` is for Linux only")

FLEET = ("--gpu", "T4,H100", "--driver", "580")
PLAN = {"sm_75", "sm_90", "compute_75", "compute_90"}
WGMMA = 'asm volatile("wgmma.fence.sync.aligned;");'
FILES = {
    "k.cu": "__global__ void k(int* out) { *out = 1; }\n",
    "hopper.cu": f"__global__ void hopper() {{ {WGMMA} }}\n",
    "guarded.cu": f"__global__ void guarded(int* out) {{ *out = 1;\n#if __CUDA_ARCH__ == 900\n{WGMMA}\n#endif\n}}\n",
    "ampere.cu": "__global__ void ampere(unsigned* out) { *out = __reduce_add_sync(~0U, *out); }\n",
    "main.c": "int main(void) { return 0; }\n",
}
# The checks read the file and never run it, so it need not have the runtime.
LINK = "gcc main.c -Wl,--unresolved-symbols=ignore-all"


@pytest.fixture
def build(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "tmp").mkdir()

    def run_script(script, *options, env=None):
        variables = {"NVCC": nvcc(), "TMPDIR": tmp_path / "tmp"} | (env or {})
        result = tool("build", *(options or FLEET), "--", "sh", "-ec", script, cwd=tmp_path, env=variables)
        assert list((tmp_path / "tmp").iterdir()) == []
        return result

    return run_script


def test_flags_are_replaced_wherever_they_came_from(build, tmp_path):
    (tmp_path / "flags").write_text('-gencode arch=compute_70,code=sm_70 -DTEXT="1 + 1"\n')
    (tmp_path / "a b;c.cu").write_text("static_assert(TEXT == MORE);\n" + FILES["k.cu"])
    (tmp_path / "Makefile").write_text('all:\n\t$(NVCC) -arch=native -optf flags "a b;c.cu" -o app\n')
    result = build("make -j", env={"NVCC_APPEND_FLAGS": "-arch=sm_60 -DMORE=2 main.c"})
    result.expect(0, r"T4 +7\.5 +sm_75", "Replaced: -arch=native .*sm_70 -arch=sm_60", "Checked app", absent="warning")
    assert images(tmp_path / "app") == PLAN


def test_a_cleared_environment_and_an_awkward_temporary_folder_hide_nothing(build, tmp_path):
    (tmp_path / "a b:c").mkdir()
    build('env -i PATH="$PATH" $NVCC -fatbin k.cu', env={"TMPDIR": tmp_path / "a b:c"}).expect(0)
    assert images(tmp_path / "k.fatbin") == PLAN


def test_probes_pass_through_and_are_no_build(build):
    result = build("$NVCC --version; $NVCC -E -arch=sm_86 k.cu -o k.ii; cp k.cu conftest.cu; $NVCC -ptx conftest.cu")
    result.expect(1, "release 13.0").raises("nvcc-not-called")
    build("exit 7").expect(7, absent="nvcc")
    tool("build", *FLEET).expect(2, "after `--`")
    tool("build", "--gpu", "T5", "--", "true").expect(2, "unknown GPU")


def test_variables_are_set_unless_the_user_did(build):
    script = 'echo "$TORCH_CUDA_ARCH_LIST|$CUDAARCHS|$FORCE_CUDA"'
    assert build(script).stdout == "7.5+PTX;9.0+PTX|75;90|1\n"
    assert build(script, env={"TORCH_CUDA_ARCH_LIST": "8.0", "FORCE_CUDA": "0"}).stdout == "8.0|75;90|0\n"


def test_the_toolkit_is_refused_before_it_compiles(build, tmp_path):
    build("$NVCC -c k.cu || true", "--gpu", "A100@535").expect(1, "580").raises("driver-too-old")
    build("$NVCC -c k.cu", "--gpu", "V100").expect(1, "too old for CUDA 13.0")
    assert not (tmp_path / "k.o").exists()


def test_suffixed_files_are_scoped_and_need_company(build, tmp_path):
    hopper = "$NVCC -Xcompiler -fPIC -gencode=arch=compute_90a,code=sm_90a -MD -c hopper.cu"
    script = f"{hopper}; gcc -shared hopper.o -o h.so; $NVCC -c k.cu; {LINK} k.o hopper.o -o app"
    build(script).expect(0, "Scoped to 90a: hopper.cu", "warning: h.so will not run on T4")
    tool("check", tmp_path / "app", "--gpu", "T4,H100", "--require-ptx").expect(0)
    assert str(tmp_path / "tmp") not in (tmp_path / "hopper.d").read_text()
    build(f"{LINK} hopper.o -o alone").expect(1, "T4").raises("only-scoped-code")
    assert not (tmp_path / "alone").exists()
    build("gcc -shared hopper.o -o h.so").expect(1, "error: h.so will not run on T4")


def test_a_suffix_beside_plain_code_is_kept(build, tmp_path):
    build("$NVCC -fatbin -arch=sm_80 -gencode=arch=compute_90a,code=sm_90a guarded.cu").expect(0, "did not compile")
    assert images(tmp_path / "guarded.fatbin") == {"sm_75", "sm_90a", "compute_75"}


@pytest.mark.parametrize(
    "name, entry, wanted",
    [
        ("ampere", 'minimum = "8.0"', {"sm_90", "compute_80", "compute_90"}),
        ("hopper", 'architectures = ["90a"]', {"sm_90a"}),
    ],
)
def test_the_proposed_line_mends_a_file_for_newer_gpus(build, tmp_path, name, entry, wanted):
    result = build(f"$NVCC -fatbin {name}.cu").expect(1).raises("source-needs-scope")
    line = f'"{name}.cu" = {{ {entry} }}'
    assert line in result.text
    (tmp_path / "pyproject.toml").write_text(f"[tool.cuda-portable.sources]\n{line}\n")
    build(f"$NVCC -fatbin k.cu {name}.cu").expect(0)
    assert (images(tmp_path / f"{name}.fatbin"), images(tmp_path / "k.fatbin")) == (wanted, PLAN)


def test_a_mistake_in_the_source_is_the_commands_own_failure(build, tmp_path):
    (tmp_path / "k.cu").write_text("#error mistake\n")
    build("$NVCC -c k.cu || exit 5").expect(5, "mistake", absent="pyproject")


@pytest.mark.parametrize("entry", ["{}", '"8.0"', '{ architectures = ["90"] }', '{ minimum = "8.0", more = 1 }'])
def test_a_bad_entry_is_named(build, tmp_path, entry):
    (tmp_path / "pyproject.toml").write_text(f'[tool.cuda-portable.sources]\n"k.cu" = {entry}\n')
    build("true").expect(2, r"pyproject.toml:\d+: .*takes")


def test_lone_code_keeps_its_flags_and_is_warned_of(build, tmp_path):
    build("$NVCC -cubin -arch=sm_90 k.cu; mv k.cubin kept").expect(0, "warning: k.cubin will not run on T4")
    assert images(tmp_path / "kept") == {"sm_90"}
    build("$NVCC -ptx -arch=compute_75 k.cu").expect(0, absent="warning")


def test_what_another_linker_takes_in_is_checked(build, tmp_path):
    script = f"ar rc libold.a {compiled('sm_90', '-c', source=FILES['k.cu'])}; "
    script += f"{LINK} -L. -Wl,--whole-archive -lold -Wl,--no-whole-archive -o app; rm app"
    build(script).expect(1, "T4", r"libold\.a").raises("no-image")
    build(script, "--gpu", "H100").expect(1, absent="no-image").raises("nvcc-not-called")


def test_verify_only_changes_no_flag(build, tmp_path):
    build("$NVCC -arch=sm_80 -c k.cu; mv k.o kept", *FLEET, "--verify-only").expect(1, "T4").raises("no-image")
    assert images(tmp_path / "kept") == {"sm_80", "compute_80"}
    build("$NVCC -arch=sm_80 -fatbin k.cu", "--gpu", "A100", "--verify-only").expect(0)


def test_a_cmake_tree_with_a_plan_keeps_it(project, tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    (source / "k.cu").write_text(FILES["k.cu"])
    (source / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(p CXX CUDA)\nfind_package(CudaPortable REQUIRED)\n"
        "add_library(k STATIC k.cu)\ncuda_target_architectures(k GPUS T4)\n"
    )
    tree = project(source)
    tree.configure().expect(0)
    tool("build", "--gpu", "H100", "--", "cmake", "--build", tree.binary).expect(0, "own flags").raises("would-jit")
    assert images(tree.binary / "libk.a") == {"sm_75", "compute_75"}


def test_ccache_neither_serves_nor_keeps(build, tmp_path):
    cache = {"CCACHE_DIR": tmp_path / "cache"}
    script = f"{program('ccache')} {nvcc()} -gencode=arch=compute_90,code=sm_90 -c k.cu"

    def plain_images():
        subprocess.run(script, shell=True, check=True, cwd=tmp_path, env=environment(cache))
        return images(tmp_path / "k.o")

    assert plain_images() == {"sm_90"}
    build(script, "--gpu", "T4", env=cache).expect(0)
    assert images(tmp_path / "k.o") == {"sm_75", "compute_75"}
    assert plain_images() == {"sm_90"}


def test_nvcc_is_started_without_sccache(build, tmp_path):
    launcher = write_script(tmp_path / "sccache", 'echo "cached $1"')
    result = build(f"{launcher} gcc; {launcher} $NVCC -ptx k.cu").expect(0, "cached gcc", absent="cached .*nvcc")
    assert "1 call of" in result.text


def test_an_interrupted_command_can_tidy_up(tmp_path):
    (tmp_path / "tmp").mkdir()
    script = "trap 'sleep 0.1; touch tidied; exit 1' INT; touch started; while :; do sleep 0.05; done"
    with subprocess.Popen(
        [TOOL, "build", *FLEET, "--", "sh", "-c", script],
        cwd=tmp_path,
        env=environment({"TMPDIR": tmp_path / "tmp"}),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not (tmp_path / "started").exists():
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT
    assert sorted(os.listdir(tmp_path)) == ["started", "tidied", "tmp"]
    assert os.listdir(tmp_path / "tmp") == []


def test_plan_needs_no_cmake_and_follows_cuda_home(tmp_path):
    write_script(tmp_path / "path/cmake", "exit 1")
    result = tool("plan", "--gpu", "90a", "--format", "cudaarchs", "--nvcc", nvcc(), env=on_path(tmp_path / "path"))
    assert result.expect(0).stdout == "90a-real;90-virtual\n"
    write_script(tmp_path / "home/bin/nvcc", "echo release 12.4, sm_70")
    assert (
        tool("plan", "--gpu", "V100", "--format", "torch", env={"CUDA_HOME": tmp_path / "home"}).stdout == "7.0+PTX\n"
    )
    tool("plan", "--gpu", "T4", "--nvcc", tmp_path / "path/cmake").expect(2, "is no nvcc")
