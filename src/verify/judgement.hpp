#pragma once

#include <set>

#include "verify/outcome.hpp"

namespace cuda_portable {

/// What the driver would do with a whole file.
struct Judgement {
  Verdict verdict = Verdict::fail;
  int error = 0;
  std::set<ImageName> images;
  /// One for each container that counts. Containers without kernels are left out where that could change the verdict.
  std::vector<Outcome> outcomes;
  /// Containers of a vendor's library that are meant for other GPUs.
  std::size_t containers_for_other_gpus = 0;
};

Judgement judge(const DeviceCode& code, const Machine& machine, const ImageFilter& visible = {});

}  // namespace cuda_portable
