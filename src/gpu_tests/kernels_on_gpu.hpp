// The subject's kernels as a GPU that is not here would run them.
#pragma once

#include "compat/launch_rules.hpp"
#include "planned/coverage.hpp"

namespace cuda_portable {

struct KernelOnGpu {
  KernelNeeds needs;
  int cubin_sm = 0;  ///< The GPU's own where it would JIT; 0 if it has no image
};
using KernelsOnGpu = std::map<std::string, KernelOnGpu>;

/// What such a GPU does with each container, whatever its driver and its host.
std::vector<Outcome> outcomes_on(const Subject& subject, const TracedBinary& binary, int sm);

/// Where several containers hold a kernel, it gets the smallest of their needs. With `wanted`, only containers that
/// hold one of those kernels are read.
KernelsOnGpu find_kernels_on(const Subject& subject, int sm, const std::set<std::string>* wanted = nullptr);

/// Those of the `launched` kernels that have a body for another GPU, and none for this one in any container.
std::map<std::string, HollowKernel> find_hollow_among(const Subject& subject, const Gpu& gpu,
                                                      const std::set<std::string>& launched);

}  // namespace cuda_portable
