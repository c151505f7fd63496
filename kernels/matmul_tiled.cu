#include "device_buffer.cuh"
#include "kernels.hpp"

namespace kernels {

constexpr int tile = 16;

/// From Ampere on, the copy goes straight to shared memory and passes no register.
__device__ void stage(float* shared, const float* global, bool is_inside) {
  if (!is_inside) {
    *shared = 0;
    return;
  }
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(address), "l"(global) : "memory");
#else
  *shared = *global;
#endif
}

__device__ void wait_for_staging() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncthreads();
}

__global__ void matmul_tiled(const float* left, const float* right, float* product, int rows, int depth, int columns) {
  __shared__ float left_tile[tile][tile];
  __shared__ float right_tile[tile][tile];
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);
  const int row = static_cast<int>(blockIdx.y) * tile + y;
  const int column = static_cast<int>(blockIdx.x) * tile + x;
  float sum = 0;
  for (int start = 0; start < depth; start += tile) {
    stage(&left_tile[y][x], left + (row * depth + start + x), row < rows && start + x < depth);
    stage(&right_tile[y][x], right + ((start + y) * columns + column), start + y < depth && column < columns);
    wait_for_staging();
    for (int k = 0; k < tile; ++k) sum += left_tile[y][k] * right_tile[k][x];
    __syncthreads();
  }
  if (row < rows && column < columns) product[row * columns + column] = sum;
}

Matrix multiply_tiled(const Matrix& left, const Matrix& right) {
  const DeviceBuffer a(left.values);
  const DeviceBuffer b(right.values);
  const DeviceBuffer product(std::vector<float>(static_cast<std::size_t>(left.rows) * right.columns));
  const dim3 grid(blocks_for(right.columns, tile), blocks_for(left.rows, tile));
  matmul_tiled<<<grid, dim3(tile, tile)>>>(a.data(), b.data(), product.data(), left.rows, left.columns, right.columns);
  return {left.rows, right.columns, product.download()};
}

}  // namespace kernels
