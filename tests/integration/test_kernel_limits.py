"""What inspect --kernels and diff say of each kernel's registers, shared memory and largest block."""

import json
import re

import pytest
from harness import PROJECTS, ROOT, compiled, double, nvcc, program, run, tool

SOURCE = (PROJECTS / "gpu_tests/stand_in/kernels.cu").read_text()


def built(names, *flags, **options):
    return compiled(names, "-fatbin", *flags, source=SOURCE, **options)


def limits_in(path):
    kernels = tool("inspect", "--kernels", "--json", path).expect(0).json["files"][0]["kernels"]
    return {kernel["symbol"]: kernel["architectures"] for kernel in kernels}


@pytest.mark.parametrize("names, toolkit", [("sm_75 sm_90 sm_120 compute_120", "13.0"), ("sm_61 sm_70 sm_86", "12.0")])
def test_the_figures_are_cuobjdumps(names, toolkit):
    path = built(names, toolkit=toolkit)
    theirs = {}
    for image in run(program("cuobjdump"), "-res-usage", path).expect(0).stdout.split("arch = ")[1:]:
        for symbol, registers, shared in re.findall(r"Function (\w+):\s+REG:(\d+) .*SHARED:(\d+)", image):
            theirs[symbol, image.split()[0]] = (int(registers), int(shared))
    ours = {
        (symbol, image): (row["registers"], row["shared_bytes"])
        for symbol, images in limits_in(path).items()
        for image, row in images.items()
    }
    assert ours == theirs and len(ours) == 21


def test_the_largest_block():
    path = built("sm_75 sm_90 sm_120 compute_120")
    blocks = {symbol: [row["largest_block"] for row in rows.values()] for symbol, rows in limits_in(path).items()}
    assert (sorted(blocks["greedy"]), sorted(blocks["bounded"])) == ([512, 512, 1024], [256, 1024, 1024])
    tool("inspect", "--kernels", path).expect(
        0, r"with_tile\n +sm_75 +\d+ registers, 32768 bytes .* largest block 1024"
    )
    assert limits_in(built("compute_75"))["greedy"] == {}


def test_diff_warns_when_a_block_shrinks():
    lean, greedy = built("sm_90"), built("sm_90", "-DGREEDY_EVERYWHERE")
    tool("diff", lean, greedy).expect(
        0, "warning: .* 1 kernel shrank in sm_90", "greedy went from 1024 threads to 512"
    ).raises("block-shrank")
    tool("diff", greedy, lean).expect(0, absent="shrank")
    tool("diff", lean, built("sm_75 sm_90")).expect(0, absent="shrank")


def test_the_limits_are_those_of_the_toolkits_headers(tmp_path):
    table = json.loads((ROOT / "data/limits.json").read_text())
    rows = []
    for row in table["limits"]:
        sizes = [row[f"{name}_kib"] * 1024 for name in ("block_shared", "shared", "reserved_shared")]
        counts = [row[name] for name in ("shared_granularity", "threads", "blocks", "block_registers")]
        has = [int(float(row["cc"]) >= float(table["features"][name]["from"])) for name in ("clusters", "tensor_maps")]
        rows.append([int(row["cc"].replace(".", "")), *sizes, *counts, *has])
    (tmp_path / "rows").write_text("\n".join(" ".join(map(str, row)) for row in rows))
    source = PROJECTS / "gpu_tests/stand_in/limits_check.cpp"
    run(nvcc("13.5"), "-std=c++20", f"-I{ROOT}/src", source, "-o", tmp_path / "check").expect(0)
    lines = run("sh", "-c", "./check < rows", cwd=tmp_path).expect(0).stdout.splitlines()
    # A P100 has two banks of registers. Its size is not listed, so no launch is refused for its occupancy.
    assert lines[0].startswith("60 1 ")
    assert lines[1:] == [f"{row[0]} 1 0" for row in rows[1:]]


def test_each_sized_product_is_known():
    for name in json.loads((ROOT / "data/limits.json").read_text())["multiprocessors"]["products"]:
        tool("run", "--as", name, "--", compiled("compute_75"), env=double(DOUBLE_INIT_ERROR=100)).expect(77)
