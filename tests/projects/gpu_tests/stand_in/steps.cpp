// A CUDA program for the driver's double, on which the real runtime cannot run. Each argument is a step, such as
// "launch plain 128 0". It gets the driver's functions as a runtime does, or by linking with DIRECT.
#include <cuda.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sstream>
#include <string>

extern "C" const char container[];

namespace {

int last_error = 0;
CUmodule module = nullptr;
std::map<std::string, void*> table;

void* look_up(const char* name, int version = CUDA_VERSION, cuuint64_t flags = 0) {
  static const auto get =
      reinterpret_cast<decltype(&cuGetProcAddress)>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetProcAddress_v2"));
  void* function = nullptr;
  get(name, &function, version, flags, nullptr);
  return function;
}

#ifdef DIRECT
#define CALL(name) name
#else
#define CALL(name) reinterpret_cast<decltype(&name)>(table.count(#name) ? table[#name] : look_up(#name))
#endif

CUfunction function_of(const std::string& name) {
  static std::map<std::string, CUfunction> functions;
  if (module == nullptr) CALL(cuModuleLoadData)(&module, container);
  auto& function = functions[name];
#ifdef DIRECT
  if (function == nullptr) cuModuleGetFunction(&function, module, name.c_str());
#else
  if (function == nullptr)
    CALL(cuLibraryGetKernel)(reinterpret_cast<CUkernel*>(&function), reinterpret_cast<CUlibrary>(module), name.c_str());
#endif
  return function;
}

int device_attribute(int which) {
  int value = 0;
  CALL(cuDeviceGetAttribute)(&value, static_cast<CUdevice_attribute>(which), 0);
  return value;
}

int use_kernel(const std::string& verb, CUfunction function, unsigned a, unsigned b) {
  const auto shared_limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  int first = 0;
  int second = 0;
#ifdef DIRECT
  if (verb == "allow") return cuFuncSetAttribute(function, shared_limit, a);
  if (verb == "get") return cuFuncGetAttribute(&first, CUfunction_attribute(a), function) ?: -first;
#else
  const auto kernel = reinterpret_cast<CUkernel>(function);
  if (verb == "allow") return CALL(cuKernelSetAttribute)(shared_limit, a, kernel, 0);
  if (verb == "get") return CALL(cuKernelGetAttribute)(&first, CUfunction_attribute(a), kernel, 0) ?: -first;
#endif
  if (verb == "occupancy") return CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor)(&first, function, a, b), -first;
  if (verb == "best")
    return CALL(cuOccupancyMaxPotentialBlockSize)(&first, &second, function, nullptr, 0, 0), -first * 10000 - second;
  if (std::size_t bytes = 0; verb == "available")
    return CALL(cuOccupancyAvailableDynamicSMemPerBlock)(&bytes, function, a, b), -int(bytes);
  if (verb == "launch") return CALL(cuLaunchKernel)(function, 1, 1, 1, a, 1, 1, b, nullptr, nullptr, nullptr);
  if (verb == "per-thread")
    return reinterpret_cast<decltype(&cuLaunchKernel)>(look_up("cuLaunchKernel", 7000, 2))(
        function, 1, 1, 1, a, 1, 1, b, nullptr, nullptr, nullptr);
  if (verb == "cooperative") return CALL(cuLaunchCooperativeKernel)(function, b, 1, 1, a, 1, 1, 0, nullptr, nullptr);

  CUgraphNodeParams typed{};
  typed.kernel = {function, 1, 1, 1, a, 1, 1, b};
  CUDA_KERNEL_NODE_PARAMS plain{nullptr, 1, 1, 1, a, 1, 1, b, nullptr, nullptr, reinterpret_cast<CUkernel>(function)};
  CUgraphNode node = nullptr;
  if (verb == "node") return CALL(cuGraphAddKernelNode)(&node, nullptr, nullptr, 0, &plain);
  if (verb == "typed-node") return CALL(cuGraphAddNode)(&node, nullptr, nullptr, nullptr, 0, &typed);
  if (verb == "update") return CALL(cuGraphExecKernelNodeSetParams)(nullptr, nullptr, &plain);

  CUlaunchAttribute attribute{CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
  attribute.value.clusterDim = {b, 1, 1};
  plain.sharedMemBytes = 0;
  if (verb == "node-cluster")
    return CALL(cuGraphAddKernelNode)(&node, nullptr, nullptr, 0, &plain)
               ?: CALL(cuGraphKernelNodeSetAttribute)(node, attribute.id, &attribute.value);
  if (verb == "overlap") attribute.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  if (verb == "window")
    attribute.id = CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW, attribute.value.accessPolicyWindow.num_bytes = b;
  const CUlaunchConfig config{2, 1, 1, a, 1, 1, 0, nullptr, &attribute, 1};
  return CALL(cuLaunchKernelEx)(&config, function, nullptr, nullptr);
}

}  // namespace

extern "C" [[gnu::noinline]] int cudaPeekAtLastError() { return last_error; }
extern "C" [[gnu::noinline]] int cudaDriverGetVersion(int* version) { return *version = CUDA_VERSION, 0; }

/// An error, 0, or an answer as a negative number.
static int take_step(const std::string& step) {
  std::string verb, word;
  unsigned a = 0, b = 0;
  std::istringstream(step) >> verb >> word >> a >> b;
  int value = 0;
  if (verb == "attribute") return -device_attribute(std::stoi(word));
  if (char name[99]; verb == "name")
    return CALL(cuDeviceGetName)(name, std::stoi(word), 0), std::printf("[%s]\n", name), 0;
  if (verb == "check" && last_error != 0) std::exit(1);
  if (verb == "check" || verb == "clear") return last_error = 0;
  if (verb == "exit") std::exit(std::stoi(word));
  if (verb == "fail-as")
    return device_attribute(75) * 10 + device_attribute(76) == std::stoi(word) ? std::exit(1), 0 : 0;
  if (verb == "sync") return reinterpret_cast<int (*)()>(look_up("cuCtxSynchronize"))();
  if (verb == "reset") return CALL(cuDevicePrimaryCtxReset)(0);
  if (verb == "tensor-map") return reinterpret_cast<int (*)()>(look_up("cuTensorMapEncodeTiled"))();
  if (verb == "new-call") return CALL(cuStreamGetDevice)(nullptr, &value);
  if (verb == "look-up") return -(look_up(word.c_str()) != nullptr);
  if (verb == "dlsym") return -(dlsym(dlopen("libcuda.so.1", RTLD_NOW), word.c_str()) != nullptr);
  if (verb == "version") return CALL(cuDriverGetVersion)(&value), -value;
#ifdef ASKS_VERSION
  if (verb == "runtime-version") return cudaDriverGetVersion(&value), -value;
#endif
  if (verb == "library") return -reinterpret_cast<int (*)()>(dlsym(dlopen(word.c_str(), RTLD_NOW), "seen_major"))();
  if (verb == "compile") {
    // As NVRTC does: a cubin for the GPU that the program sees.
    static char image[1 << 20];
    const auto path = word + std::to_string(device_attribute(75) * 10 + device_attribute(76));
    CUmodule made = nullptr;
    return std::fread(image, 1, sizeof image, std::fopen(path.c_str(), "rb")), CALL(cuModuleLoadData)(&made, image);
  }
  if (verb == "second-module") {
    const char* next = container + 16;
    while (std::memcmp(next, container, 8) != 0) next += 8;
    // As a runtime gives it.
    const std::uintptr_t wrapper[] = {0x1466243B1, reinterpret_cast<std::uintptr_t>(next), 0};
    return CALL(cuLibraryLoadData)(reinterpret_cast<CUlibrary*>(&module), wrapper, nullptr, nullptr, 0, nullptr,
                                   nullptr, 0);
  }
  if (verb == "fork" && fork() != 0) wait(nullptr), std::exit(0);
  return word.empty() ? 0 : use_kernel(verb, function_of(word), a, b);
}

int main(int count, char** steps) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
#ifndef DIRECT
  for (const char* name : {"cuInit", "cuLaunchKernel", "cuLaunchKernelEx", "cuStreamGetDevice"})
    table[name] = look_up(name);
#endif
  CUcontext context = nullptr;
  CALL(cuInit)(0);
  CALL(cuDevicePrimaryCtxRetain)(&context, 0);
  function_of("plain");
  for (int index = 1; index < count; ++index) {
    const int result = take_step(steps[index]);
    if (result > 0) last_error = result;
    std::printf("%s: %s%d\n", steps[index], result > 0 ? "error " : "", std::abs(result));
  }
}
