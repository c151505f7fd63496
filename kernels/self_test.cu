// Runs each kernel and compares its result with the CPU's.
#include <cstdio>
#include <cuda_portable/preflight.hpp>
#include <numeric>
#include <random>

#include "kernels.hpp"

namespace {

using kernels::Matrix;

/// Small whole numbers: every order of adding, in half or in float, then gives exactly the same result.
Matrix random_matrix(int rows, int columns, std::mt19937& random) {
  Matrix matrix{rows, columns, std::vector<float>(static_cast<std::size_t>(rows) * columns)};
  for (float& value : matrix.values) value = static_cast<float>(random() % 9) - 3;
  return matrix;
}

std::vector<float> multiply_on_cpu(const Matrix& left, const Matrix& right) {
  std::vector<float> product(static_cast<std::size_t>(left.rows) * right.columns);
  for (int row = 0; row < left.rows; ++row) {
    for (int column = 0; column < right.columns; ++column) {
      for (int k = 0; k < left.columns; ++k) {
        product[row * right.columns + column] +=
            left.values[row * left.columns + k] * right.values[k * right.columns + column];
      }
    }
  }
  return product;
}

bool report(const char* name, bool matches) {
  std::printf("%-14s %s\n", name, matches ? "matches the CPU" : "DIFFERS from the CPU");
  return matches;
}

bool run_kernels([[maybe_unused]] const cuda_portable::Preflight& gpu) {
  std::mt19937 random(1);
  const auto values = random_matrix(1, 100003, random).values;
  // No size is a multiple of a tile, so the edges are tested too.
  const auto left = random_matrix(131, 77, random);
  const auto right = random_matrix(77, 45, random);
  const auto expected = multiply_on_cpu(left, right);

  bool passed = report("reduction", kernels::sum_on_gpu(values) == std::accumulate(values.begin(), values.end(), 0.0F));
  passed &= report("tiled product", kernels::multiply_tiled(left, right).values == expected);
#if CUDA_PORTABLE_HAS_SM90A
  if (gpu.can_use("sm_90a")) passed &= report("wgmma product", kernels::multiply_wgmma(left, right).values == expected);
#endif
  return passed;
}

}  // namespace

int main() {
  const auto gpu = cuda_portable::preflight();
  std::puts(gpu.message.c_str());
  if (!gpu) return 1;
  try {
    return run_kernels(gpu) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
