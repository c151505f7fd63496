#include "device_buffer.cuh"
#include "kernels.hpp"

namespace kernels {

__global__ void reduce_sum(const float* values, unsigned count, float* total) {
  float sum = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) sum += values[i];
  for (unsigned distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(0xFFFFFFFF, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

float sum_on_gpu(const std::vector<float>& values) {
  const DeviceBuffer input(values);
  const DeviceBuffer total(std::vector<float>(1));
  reduce_sum<<<64, 256>>>(input.data(), static_cast<unsigned>(values.size()), total.data());
  return total.download()[0];
}

}  // namespace kernels
