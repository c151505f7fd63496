// Takes PTX out of the cubins and fatbins that carry it, and puts it back.
#pragma once

#include <optional>
#include <string>

#include "binary/fatbin.hpp"

namespace cuda_portable {

/// The PTX that a cubin with line information holds. Nothing if it has none, or was linked from several.
std::optional<std::string> ptx_inside_cubin(const Image& cubin);

/// A container of this text alone, under the header of the PTX entry `original`, which holds its options.
std::string container_of_ptx(const Container& container, const Image& original, const std::string& ptx,
                             const ImageName& target);

}  // namespace cuda_portable
