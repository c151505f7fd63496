#include <cstdio>
#ifdef WITH_CUBLAS
#include <cublas_v2.h>
#endif
#ifdef WITH_CUFFT
#include <cufft.h>
#endif

void launch_answer(int* out);

__global__ void fill(float* values) { values[threadIdx.x] = 1; }

namespace {

constexpr int count = 32;

bool vendor_library_works([[maybe_unused]] float* values) {
#if defined(WITH_CUBLAS)
  cublasHandle_t handle = nullptr;
  float dot = 0;
  return cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS &&
         cublasSdot(handle, count, values, 1, values, 1, &dot) == CUBLAS_STATUS_SUCCESS && dot == count;
#elif defined(WITH_CUFFT)
  cufftHandle plan = 0;
  auto* data = reinterpret_cast<cufftComplex*>(values);
  float first = 0;
  return cufftPlan1d(&plan, count / 2, CUFFT_C2C, 1) == CUFFT_SUCCESS &&
         cufftExecC2C(plan, data, data, CUFFT_FORWARD) == CUFFT_SUCCESS &&
         cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost) == cudaSuccess && first * 2 == count;
#else
  return true;
#endif
}

}  // namespace

int main([[maybe_unused]] int argc, char** /*argv*/) {
  float* values = nullptr;
  int* out = nullptr;
  if (cudaMalloc(&values, count * sizeof(float)) != cudaSuccess || cudaMalloc(&out, sizeof(int)) != cudaSuccess)
    return 2;
  fill<<<1, count>>>(values);
  if (cudaGetLastError() != cudaSuccess || !vendor_library_works(values)) return 3;
#ifdef NEVER_LAUNCHED
  if (argc == 1) return 0;
#endif
  launch_answer(out);
  int answer = 0;
  cudaMemcpy(&answer, out, sizeof answer, cudaMemcpyDeviceToHost);
  std::printf("answer %d\n", answer);
#ifdef UNCHECKED
  return 0;
#else
  return cudaGetLastError() == cudaSuccess && answer == 42 ? 0 : 1;
#endif
}
