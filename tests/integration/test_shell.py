"""What surrounds the tool: completion, the manual page, the GitHub Action's steps and the conda recipe."""

import shutil

import pytest
from harness import PACKAGE, PREFIX, ROOT, TOOL, on_path, program, run, tool

from shipped import library


def test_cmake_dir(tmp_path):
    assert tool("--cmake-dir").expect(0).stdout == f"{PACKAGE.resolve()}\n"
    (tmp_path / "link").symlink_to(TOOL)
    assert run(tmp_path / "link", "--cmake-dir").stdout == f"{PACKAGE.resolve()}\n"
    run(shutil.copy(TOOL, tmp_path), "--cmake-dir").expect(2, "needs the installed package")


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        (["su"], ["supports"]),
        (["comp"], ["completion"]),
        (["--cm"], ["--cmake-dir"]),
        (["completion", ""], ["bash", "zsh", "fish"]),
        (["check", "--require-"], ["--require-ptx", "--require-cubin", "--require-gpu-code"]),
        (["diff", "--format", "m"], ["markdown"]),
        (["check", "--gpu", "T4,rtx-5090"], ["T4,RTX-5090", "T4,RTX-5090-D"]),
        (["plan", "--preset", "cabeus-a"], ["cabeus-a100"]),
        (["check", ""], []),
        (["check", "--baseline", ""], []),
        (["run", "--", "app", "--"], []),
    ],
)
def test_completions(words, offered):
    assert tool("complete", "--", *words).expect(0).stdout.split() == offered


def test_the_completion_script_of_bash():
    script = PREFIX / "share/bash-completion/completions/cuda-portable"
    assert tool("completion", "bash").stdout == script.read_text()
    press_tab = (
        'source "$0"; COMP_WORDS=(cuda-portable run --as l40s x); COMP_CWORD=3; _cuda_portable; echo "${COMPREPLY[@]}"'
    )
    assert run("bash", "-c", press_tab, script, env=on_path(TOOL.parent)).stdout == "L40S\n"


def test_the_manual_page_as_a_reader_sees_it():
    page = run(
        program("groff"), "-man", "-Tascii", "-P-cbou", "-rLL=200n", PREFIX / "share/man/man1/cuda-portable.1"
    ).expect(0)
    page.expect(0, r"(?m)^NAME\n +cuda-portable - ", r"(?m)^ +supports$", r"--require-gpu-code\s+A wheel", r"\b77\b")


def test_the_manual_page_is_sound_roff():
    assert run(program("groff"), "-man", "-ww", "-z", PREFIX / "share/man/man1/cuda-portable.1").expect(0).text == ""


def test_the_action_judges_and_takes_its_inputs_as_text(tmp_path):
    shutil.copy(library("sm_80"), tmp_path / "-a $(touch x); b.so")

    def judge(**inputs):
        given = {"COMMAND": "check", "PATHS": "*.so\r\n\n", "GITHUB_STEP_SUMMARY": tmp_path / "summary"} | inputs
        return run(ROOT / "packaging/action/step", "judge", env=given | on_path(TOOL.parent), cwd=tmp_path)

    judge(GPUS="A100").expect(0, absent="::error")
    assert "A100" in (tmp_path / "summary").read_text()
    judge(GPUS="A100\nH100 NVL", PATHS="-a $(touch x); b.so").expect(1, "::error.*H100")
    judge(GPUS="A100", DRIVER="535").expect(1, "535")
    judge(GPUS="A100", OPTIONS="--require-ptx\n").expect(1, "PTX")
    judge(PATHS="*.whl").expect(2, r"\*\.whl")
    judge(COMMAND="run").expect(2, "check or supports")
    assert not (tmp_path / "x").exists()


def test_the_conda_recipe_has_this_version():
    assert f"  version: {tool('--version').stdout.split()[1]}\n" in (ROOT / "packaging/conda/recipe.yaml").read_text()
