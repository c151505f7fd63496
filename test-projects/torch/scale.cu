__global__ void scale(float* values, float factor) { values[threadIdx.x] *= factor; }

bool scale_on_gpu(float* values, unsigned count, float factor) {
  scale<<<1, count>>>(values, factor);
  return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
}
