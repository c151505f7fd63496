// The real CUDA runtime cannot run on the double, so a test program hands it the container itself.
// Each source that includes this defines a kernel NAME and a function launch_NAME.
#pragma once

#include <dlfcn.h>

#include <cstdio>

#define JOINED(a, b) a##b
#define JOIN(a, b) JOINED(a, b)
#define QUOTED(a) #a
#define QUOTE(a) QUOTED(a)

__global__ void NAME(int* out) { *out = 1; }

extern "C" int JOIN(launch_, NAME)() {
  const void* container = nullptr;
  // nvcc's stub, later in this translation unit, puts the container under this label.
  asm("lea fatbinData(%%rip), %0" : "=r"(container));
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  const auto function = [&](const char* name) {
    return reinterpret_cast<int (*)(void**, const void*)>(dlsym(driver, name));
  };
  void* made = nullptr;
  function("cuDevicePrimaryCtxRetain")(&made, nullptr);
  const int error = function("cuModuleLoadData")(&made, container);
  const int image = reinterpret_cast<int (*)(int, const char*)>(dlsym(driver, "doubleLaunch"))(error, QUOTE(NAME));
  std::printf("%s ran %s_%d\n", QUOTE(NAME), image < 0 ? "compute" : "sm", image < 0 ? -image : image);
  return image == 0 ? 1 : 0;
}
