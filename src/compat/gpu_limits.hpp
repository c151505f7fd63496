#pragma once

#include <optional>
#include <string>

#include "compat/launch_rules.hpp"

namespace cuda_portable {

/// Nothing for a capability that data/limits.json lacks. `product` is a name in data/gpus.json, or empty.
std::optional<GpuLimits> limits_of(int sm, const std::string& product = "");
/// In bytes, and the smallest if it comes in several sizes; 0 if we do not know.
std::uint64_t memory_of_product(const std::string& product);
/// Whether cuGetProcAddress of this driver branch fails when it is asked for a CUDA version above its own.
bool refuses_newer_look_ups(int branch);

}  // namespace cuda_portable
