#pragma once

#include <optional>
#include <string>
#include <vector>

#include "binary/fatbin.hpp"

namespace cuda_portable {

/// In a cubin's symbol, the bit of st_other that marks a kernel.
inline constexpr std::uint8_t kernel_entry_mark = 0x10;

/// The kernels of a large compressed cubin, from unpacking only its start, where the symbols lie. Gives nothing if the
/// cubin is not laid out as expected; it must then be unpacked whole.
std::optional<std::vector<std::string>> read_kernels_from_prefix(const Image& image);

/// The same on bytes. `out_needs_more` is set if the answer may lie further on.
std::optional<std::vector<std::string>> find_kernels_in_prefix(std::string_view prefix, bool& out_needs_more);

}  // namespace cuda_portable
