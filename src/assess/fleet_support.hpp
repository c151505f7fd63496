// The answer of `supports`, as data.
#pragma once

#include "assess/package_assessment.hpp"

namespace cuda_portable {

struct GpuSupport {
  Gpu gpu;
  Support support = Support::yes;
  std::optional<Floor> floor{};  ///< Absent where there is no GPU code, or where no driver would help
  const Package* decided_by = nullptr;
  const Package* floor_set_by = nullptr;
  std::vector<PackageStanding> standings{};  ///< One for each package. That of another host's image is blank
  std::vector<Support> by_grid_driver{};
};

/// The rows point into `packages`. Where something `is_unseen`, no GPU gets a yes.
std::vector<GpuSupport> answer_support(const std::vector<Package>& packages, const std::vector<Gpu>& gpus,
                                       const std::vector<Version>& grid_drivers, bool is_unseen);

}  // namespace cuda_portable
