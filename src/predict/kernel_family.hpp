#pragma once

#include <string>
#include <string_view>

namespace cuda_portable {

/// The template or function that a kernel is made from: "marlin::Marlin" of any `marlin::Marlin<...>(...)`. For a
/// kernel that only runs a class, as CUTLASS's do, it is that class. A C name is cut before its second underscore.
/// Only the start of the symbol is read, so a name of any size costs the same.
std::string kernel_family(std::string_view symbol);

/// The same text with the numbers left out of "sm80", "Sm100a" and the like, so that variants compare equal.
std::string without_architectures(std::string_view name);
/// A family without the architecture at its end: gemm_kernel_sm90 is a variant of gemm_kernel.
std::string base_of_family(std::string_view family);

}  // namespace cuda_portable
