// Exits 0 if a separately compiled function was built for the GPU that the program is told of.
#ifdef CALLEE
__device__ int architecture() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__;
#else
  return 0;
#endif
}
#else
__device__ int architecture();
__device__ int answer;
__global__ void ask() { answer = architecture(); }

int main() {
  cudaDeviceProp gpu{};
  cudaGetDeviceProperties(&gpu, 0);
  cudaLaunchKernel(reinterpret_cast<const void*>(ask), 1, 1, nullptr);
  int built_for = 0;
  cudaMemcpyFromSymbol(&built_for, answer, sizeof built_for);
  return built_for == gpu.major * 100 + gpu.minor * 10 ? 0 : 1;
}
#endif
