#pragma once

#include <vector>

namespace kernels {

struct Matrix {
  int rows = 0;
  int columns = 0;
  std::vector<float> values;  ///< Row by row
};

// Each throws std::runtime_error if CUDA reports an error.

float sum_on_gpu(const std::vector<float>& values);
Matrix multiply_tiled(const Matrix& left, const Matrix& right);
/// Needs compute capability 9.0 exactly, and exists only if CUDA_PORTABLE_HAS_SM90A. It rounds its inputs to half.
Matrix multiply_wgmma(const Matrix& left, const Matrix& right);

}  // namespace kernels
