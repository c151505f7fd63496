#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace kernels {

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  throw std::runtime_error("CUDA error " + std::to_string(status) + ", " + cudaGetErrorString(status));
}

class DeviceBuffer {
 public:
  explicit DeviceBuffer(const std::vector<float>& values) : count_(values.size()) {
    check(cudaMalloc(&data_, count_ * sizeof(float)));
    check(cudaMemcpy(data_, values.data(), count_ * sizeof(float), cudaMemcpyHostToDevice));
  }
  ~DeviceBuffer() { cudaFree(data_); }
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;

  float* data() const { return data_; }

  /// Also reports a failed launch, which the copy alone would not.
  std::vector<float> download() const {
    check(cudaGetLastError());
    std::vector<float> values(count_);
    check(cudaMemcpy(values.data(), data_, count_ * sizeof(float), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  float* data_ = nullptr;
  std::size_t count_;
};

inline unsigned blocks_for(int count, int per_block) {
  return static_cast<unsigned>((count + per_block - 1) / per_block);
}

}  // namespace kernels
