// What a subject's files say before a rehearsal, which decides how much the program is told.
#pragma once

#include "planned/coverage.hpp"

namespace cuda_portable {

/// A statically linked NVIDIA library shares the program's runtime, and so its answers. This says whether it has a
/// cubin for that GPU which `real` can in no way run.
bool has_vendor_code_for_that_gpu_alone(const Subject& subject, int sm, const Machine& real);

bool has_ptx_that_reads_multiprocessor_id(const Subject& subject, int sm);

/// The first reason for which the subject does not run on the GPU's declared driver.
std::optional<Finding> find_driver_failure(const Subject& subject, const Gpu& gpu);

}  // namespace cuda_portable
