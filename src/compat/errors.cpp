#include "compat/errors.hpp"

#include <fmt/format.h>

namespace cuda_portable {
namespace {

const char* meaning_of_error(int code) {
  switch (code) {
    case stub_library: return "libcuda is the toolkit's stub library, not a driver";
    case insufficient_driver: return "the driver is too old for the CUDA runtime";
    case no_device: return "no CUDA-capable device is detected";
    case invalid_image: return "the kernel image is invalid";
    case no_binary_for_gpu: return "no kernel image is available";
    case invalid_ptx: return "the PTX does not compile";
    case jit_compiler_not_found: return "the driver's JIT compiler is missing";
    case unsupported_ptx_version: return "the PTX is newer than the driver";
    case jit_disabled: return "JIT is needed but disabled";
    case link_failed: return "the device code does not link";
    case symbol_not_found: return "the kernel is not found";
    case driver_mismatch: return "libcuda does not match the kernel driver";
    case compat_unsupported: return "this GPU cannot use cuda-compat";
    default: return nullptr;
  }
}

}  // namespace

std::string describe_error(int code) {
  const char* meaning = meaning_of_error(code);
  return meaning == nullptr ? fmt::format("error {}", code) : fmt::format("error {}, {}", code, meaning);
}

}  // namespace cuda_portable
