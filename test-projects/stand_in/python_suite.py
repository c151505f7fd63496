"""A suite for scripts/gpu-check-loads. Each name ends in the outcome that it is to have as a T4."""

from typing import Any

import pytest  # type: ignore[import-not-found, unused-ignore]

cupy: Any = pytest.importorskip("cupy")
torch: Any = pytest.importorskip("torch")


def attend_to_equal_values() -> None:
    values = torch.ones(1, 2, 128, 32, dtype=torch.half, device="cuda")
    result = torch.nn.functional.scaled_dot_product_attention(values, values, values * 3)
    assert torch.allclose(result, values * 3, atol=0.01)


def test_nvrtc_passed() -> None:
    built_for = cupy.ElementwiseKernel("", "int32 number", "number = __CUDA_ARCH__")(size=1)
    assert built_for.item() == 750


def test_attention_passed() -> None:
    attend_to_equal_values()


def test_attention_that_is_hollow_here_skipped() -> None:
    with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.EFFICIENT_ATTENTION):
        attend_to_equal_values()


def test_pool_beyond_the_memory_failed() -> None:
    cupy.cuda.runtime.mallocAsync(16 << 30, 0)


def test_pool_within_the_memory_passed() -> None:
    for _ in range(3):
        address = cupy.cuda.runtime.mallocAsync(8 << 30, 0)
        assert address != 0
        cupy.cuda.runtime.freeAsync(address, 0)
