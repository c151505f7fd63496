// The kernel under test. The macros put the faults in.
__global__ void write_answer(int* out) {
#if defined(EMPTY_BEFORE_HOPPER) && __CUDA_ARCH__ < 900
#elif defined(WRONG_BEFORE_HOPPER) && __CUDA_ARCH__ < 900
  *out = 41;
#else
  *out = 42;
#endif
}

#ifdef LAUNCHED_FROM_DEVICE
__global__ void launch_child(int* out) { write_answer<<<1, 1>>>(out); }
void launch_answer(int* out) { launch_child<<<1, 1>>>(out); }
#else
void launch_answer(int* out) { write_answer<<<1, 1>>>(out); }
#endif
