// A cubin that is compiled for the pretended GPU does not load on the real one. With line information it holds its PTX,
// which does.
#include "device/module/wrapper.hpp"

namespace cuda_portable::audit {
namespace {

bool keeps_ptx(const char* option) {
  constexpr std::array<std::string_view, 5> keeping{"-lineinfo", "--generate-line-info", "-G", "--device-debug", "-g"};
  return option != nullptr && std::find(keeping.begin(), keeping.end(), option) != keeping.end();
}

int compile_with_line_information(const Call& call, Word subject, unsigned count, const char* const* options) {
  std::array<const char*, 1024> extended;
  if (count >= extended.size() || (options == nullptr && count != 0) ||
      std::any_of(options, options + count, keeps_ptx))
    return call(subject, count, options);
  *std::copy_n(options, count, extended.begin()) = "-lineinfo";
  return call(subject, count + 1, extended.data());
}

}  // namespace

std::span<const Hook> compiler_hooks() {
  constexpr auto compiles = Wrapper<compile_with_line_information, slots_for_many_functions>::wrap;
  static constexpr auto hooks = std::to_array<Hook>({{"nvrtcCompileProgram", compiles}, {"nvJitLinkCreate", compiles}});
  return hooks;
}

}  // namespace cuda_portable::audit
