// Tells a program, before its first launch, whether its device code can run here. Link CudaPortable::preflight.
// It needs C++14 and no CUDA header, and it never prints, throws a CUDA error or exits. It starts the
// driver but makes no context. It answers from the target's plan, and does not look at the JIT variables.
#pragma once

#ifdef _WIN32
// Declared as <windows.h> has them, since its macros would spill into the file that includes this one.
struct HINSTANCE__;
extern "C" __declspec(dllimport) HINSTANCE__* __stdcall LoadLibraryExA(const char*, void*, unsigned long);
extern "C" __declspec(dllimport) long long(__stdcall* __stdcall GetProcAddress(HINSTANCE__*, const char*))();
#else
#include <dlfcn.h>
#endif

#include <array>
#include <cstdlib>
#include <cstring>
#include <string>

#if !__has_include("cuda_portable_plan.inc")
#error "preflight needs a target that links CudaPortable::preflight and has a plan from cuda_target_architectures"
#endif

namespace cuda_portable {  // NOLINT(modernize-concat-nested-namespaces): C++14
// Targets with different plans may meet in one program, so nothing here has linkage.
namespace {

namespace plan {
struct Choice {
  int capability;
  const char* image;  ///< "" if none runs, "?" if that is not established
};
#include "cuda_portable_plan.inc"
}  // namespace plan

enum class Status { ok, no_driver, no_gpu, driver_too_old, no_image, ptx_too_new, unknown };

/// Whether the build holds an image, of the plan or of scoped SOURCES: "sm_80", "compute_90", "sm_90a".
constexpr bool compiled_in(const char* image) {
  for (const char* held : plan::images) {
    std::size_t at = 0;
    while (held[at] != '\0' && held[at] == image[at]) ++at;
    if (held[at] == image[at]) return true;
  }
  return false;
}

struct Preflight {
  Status status = Status::unknown;
  int error = 0;  ///< The CUDA error that the program would get
  std::string message;
  /// What to dispatch on: 90 for 9.0. Under a .run_as_<cc> test it is the rehearsed one.
  int capability = 0;
  std::string image;  ///< What the portable code runs from

  /// False only if the program is known not to run.
  explicit operator bool() const { return status == Status::ok || status == Status::unknown; }

  /// Whether scoped code for this architecture ("sm_90a") is compiled in and suits the GPU.
  bool can_use(const char* architecture) const {  // NOLINT(modernize-use-nodiscard): C++14
    for (const auto& choice : plan::scoped_choices) {
      if (choice.capability == capability && std::strcmp(choice.image, architecture) == 0)
        return static_cast<bool>(*this);
    }
    return false;
  }
};

namespace detail {

#ifdef _WIN32
inline void* open_driver() {
  constexpr unsigned long beside_the_program_or_in_the_system = 0x1000;
  return LoadLibraryExA("nvcuda.dll", nullptr, beside_the_program_or_in_the_system);
}
inline void* find_function(void* driver, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HINSTANCE__*>(driver), name));
}
#else
inline void* open_driver() { return dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL); }
inline void* find_function(void* driver, const char* name) { return dlsym(driver, name); }
#endif

template <typename... Args>
int call(void* driver, const char* function, Args... args) {
  auto* address = reinterpret_cast<int (*)(Args...)>(find_function(driver, function));
  return address == nullptr ? 35 : address(args...);
}

inline std::string image_for(int capability) {
  for (const auto& choice : plan::choices) {
    if (choice.capability == capability) return choice.image;
  }
  return capability > plan::ptx_capability ? "compute_" + std::to_string(plan::ptx_capability) : "?";
}

inline Preflight judge(Preflight result, int cuda, const std::string& gpu) {
  const auto conclude = [&](Status status, int error, const std::string& here) {
    result.status = status;
    result.error = error;
    result.message += here;
    return result;
  };
  const auto driver = "CUDA " + std::to_string(cuda / 1000) + "." + std::to_string(cuda % 1000 / 10);
  if (cuda < plan::cubin_cuda) return conclude(Status::driver_too_old, 35, "this driver supports only " + driver);
  if (result.image.empty()) return conclude(Status::no_image, 209, "this is " + gpu);
  if (result.image == "?") return conclude(Status::unknown, 0, "whether it runs on " + gpu + " is not established");
  if (result.image[0] == 'c' && cuda < plan::jit_cuda) {
    return conclude(
        Status::ptx_too_new, 222,
        "this is " + gpu + ", which would need JIT, and that needs driver " + plan::jit_driver + " or newer");
  }
  return conclude(Status::ok, 0, "this is " + gpu + ", which runs " + result.image);
}

}  // namespace detail

/// `device` counts the visible GPUs, as in cudaSetDevice. It starts the driver but makes no context.
inline Preflight preflight(int device = 0) {
  Preflight result;
  result.message = std::string(plan::built_for) + "; ";
  void* driver = detail::open_driver();
  int handle = 0;
  int cuda = 0;
  int major = 0;
  int minor = 0;
  std::array<char, 256> name{};
  int error = driver == nullptr ? 35 : detail::call(driver, "cuInit", 0U);
  if (error == 0) error = detail::call(driver, "cuDriverGetVersion", &cuda);
  if (error == 0) error = detail::call(driver, "cuDeviceGet", &handle, device);
  if (error == 0)
    error = detail::call(driver, "cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), handle);
  if (error == 0) error = detail::call(driver, "cuDeviceGetAttribute", &major, 75, handle);
  if (error == 0) error = detail::call(driver, "cuDeviceGetAttribute", &minor, 76, handle);
  if (error != 0) {
    const bool lacks_gpu = error == 100 || error == 101;
    result.status = lacks_gpu ? Status::no_gpu : Status::no_driver;
    result.error = error;
    result.message += lacks_gpu     ? "no such GPU is visible here"
                      : error == 35 ? "this machine has no NVIDIA driver"
                      : error == 34 ? "libcuda here is the toolkit's stub, not a driver"
                                    : "the driver does not start (error " + std::to_string(error) + ")";
    return result;
  }
  const char* rehearsed = std::getenv("CUDA_PORTABLE_RUN_AS");
  const int rehearsed_capability = rehearsed == nullptr ? 0 : static_cast<int>(std::strtol(rehearsed, nullptr, 10));
  result.capability = rehearsed_capability > 0 ? rehearsed_capability : major * 10 + minor;
  result.image =
      rehearsed_capability > 0 ? "compute_" + std::to_string(result.capability) : detail::image_for(result.capability);
  return detail::judge(result, cuda,
                       std::string(name.data()) + " (" + std::to_string(major) + "." + std::to_string(minor) + ")");
}

}  // namespace
}  // namespace cuda_portable
