#pragma once

#include "compat/facts.hpp"
#include "compat/gpu.hpp"

namespace cuda_portable {

struct CompatAnswer {
  Answer usable = Answer::no;
  std::string reason;  ///< Why not, or why it is unknown; empty if the package is simply not needed
};

/// Whether the cuda-compat package of this CUDA version works on a GPU with this base driver.
CompatAnswer can_use_forward_compat(const Gpu& gpu, const Version& driver, const Version& cuda);
Version parse_cuda_version(std::string_view text);

}  // namespace cuda_portable
