#include "inputs/source_signs.hpp"

#include "os/platform.hpp"

namespace cuda_portable {

std::optional<SourceSign> find_source_sign(std::string_view label, std::string_view start) {
  // CMake probes compilers with such files.
  if (label.ends_with(".cu") && !label.substr(label.rfind('/') + 1).starts_with("CMake")) return SourceSign::cuda;
  // Whoever compiles with LLVM brings NVIDIA's math functions as bitcode. The toolkit's own copy shows nothing.
  if (label.ends_with("libdevice.10.bc") && label.find("/nvvm/") == std::string_view::npos) return SourceSign::cuda;
  if (!label.ends_with(".py")) return std::nullopt;
  const auto holds = [&](std::string_view words) { return find_bytes(start, words, 0) != std::string_view::npos; };
  if (holds("@triton.jit")) return SourceSign::triton;
  if (holds("import nvjitlink") || holds("nvJitLinkCreate")) return SourceSign::links_cubins;
  if (holds("nvvmGetCompiledResult")) return SourceSign::calls_nvvm;
  return std::nullopt;
}

}  // namespace cuda_portable
