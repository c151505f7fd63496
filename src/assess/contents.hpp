#pragma once

#include "assess/examinee.hpp"
#include "assess/policy.hpp"

namespace cuda_portable {

/// What is amiss with a file's containers even where they load: missing PTX, hollow kernels, other images than were
/// planned, and too many bytes.
std::vector<Finding> assess_contents(const Examinee& examinee, const std::vector<Gpu>& gpus, const Policy& policy);

}  // namespace cuda_portable
