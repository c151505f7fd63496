// Makes another GPU's PTX into PTX that the real GPU can assemble. Every rewrite gives the same results bit for bit.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/arch.hpp"

namespace cuda_portable {

/// The first instruction in it that needs hardware which a GPU of this capability lacks, such as "tcgen05".
std::optional<std::string> find_foreign_instruction(std::string_view ptx, int sm);

/// The target under which such a GPU takes the most instructions.
ImageName widest_ptx_target(int sm);
std::string retarget_ptx(std::string_view ptx, int sm);

}  // namespace cuda_portable
