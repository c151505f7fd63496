// Compiles for sm_90a only: name it in cuda_target_architectures(... SOURCES ... ARCHITECTURES 90a).
#include <cuda_fp16.h>

#include <cstdint>

#include "device_buffer.cuh"
#include "kernels.hpp"

namespace kernels {

constexpr int tile_rows = 64;
constexpr int tile_columns = 8;
constexpr int tile_depth = 16;
constexpr int warpgroup_threads = 128;

/// wgmma reads blocks of 8 by 8 halves: two side by side along the depth, and such pairs one after another.
__device__ int blocked_index(int line, int k) { return line / 8 * 128 + k / 8 * 64 + line % 8 * 8 + k % 8; }

__device__ std::uint64_t describe_tile(const __half* tile) {
  constexpr std::uint64_t bytes_along_depth = 128;
  constexpr std::uint64_t bytes_along_lines = 256;
  const std::uint64_t address = __cvta_generic_to_shared(tile) & 0x3FFFF;
  return address / 16 | (bytes_along_depth / 16) << 16 | (bytes_along_lines / 16) << 32;
}

__global__ void matmul_wgmma(const float* left, const float* right, float* product, int rows, int depth, int columns) {
  __shared__ __align__(128) __half left_tile[tile_rows * tile_depth];
  __shared__ __align__(128) __half right_tile[tile_columns * tile_depth];
  const int thread = static_cast<int>(threadIdx.x);
  const int first_row = static_cast<int>(blockIdx.y) * tile_rows;
  const int first_column = static_cast<int>(blockIdx.x) * tile_columns;
  float sums[4] = {};
  for (int start = 0; start < depth; start += tile_depth) {
    const int k = thread % tile_depth;
    const bool is_inside = start + k < depth;
    for (int line = thread / tile_depth; line < tile_rows; line += warpgroup_threads / tile_depth) {
      const int row = first_row + line;
      left_tile[blocked_index(line, k)] = __float2half(is_inside && row < rows ? left[row * depth + start + k] : 0.0F);
    }
    const int column = first_column + thread / tile_depth;
    right_tile[blocked_index(thread / tile_depth, k)] =
        __float2half(is_inside && column < columns ? right[(start + k) * columns + column] : 0.0F);
    // The tensor cores read through another proxy than ordinary stores use.
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    asm volatile(
        "wgmma.fence.sync.aligned;\n"
        "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %5, 1, 1, 1, 0, 0;\n"
        "wgmma.commit_group.sync.aligned;\n"
        "wgmma.wait_group.sync.aligned 0;"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "l"(describe_tile(left_tile)), "l"(describe_tile(right_tile))
        : "memory");
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i) {
    const int row = first_row + thread / 32 * 16 + thread % 32 / 4 + i / 2 * 8;
    const int column = first_column + thread % 4 * 2 + i % 2;
    if (row < rows && column < columns) product[row * columns + column] = sums[i];
  }
}

Matrix multiply_wgmma(const Matrix& left, const Matrix& right) {
  const DeviceBuffer a(left.values);
  const DeviceBuffer b(right.values);
  const DeviceBuffer product(std::vector<float>(static_cast<std::size_t>(left.rows) * right.columns));
  const dim3 grid(blocks_for(right.columns, tile_columns), blocks_for(left.rows, tile_rows));
  matmul_wgmma<<<grid, warpgroup_threads>>>(a.data(), b.data(), product.data(), left.rows, left.columns, right.columns);
  return {left.rows, right.columns, product.download()};
}

}  // namespace kernels
