// What a file of text shows of kernels that are compiled when its package runs.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cuda_portable {

enum class SourceSign : std::uint8_t {
  cuda,
  triton,
  calls_nvvm,    ///< Python that takes PTX from libnvvm
  links_cubins,  ///< Python that has nvJitLink make a cubin of PTX
};

std::optional<SourceSign> find_source_sign(std::string_view label, std::string_view start);

}  // namespace cuda_portable
