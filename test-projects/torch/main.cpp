#include <ATen/ATen.h>

bool scale_on_gpu(float* values, unsigned count, float factor);

int main() {
  const auto values = at::ones({32}, at::device(at::kCUDA));
  return scale_on_gpu(values.data_ptr<float>(), 32, 3) && values.sum().item<float>() == 96 ? 0 : 1;
}
