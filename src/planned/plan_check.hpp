#pragma once

#include "assess/file_assessment.hpp"
#include "planned/subject.hpp"

namespace cuda_portable {

/// One of the subject's binaries, with what the plan says of it. It refers to both arguments.
Examinee examinee_of(const Subject& subject, const TracedBinary& binary);
/// What a build asks of its own binaries.
Policy policy_of(const Plan& plan);

/// The post-build check: the subject's binaries, the files that its plan names, and the libraries that it loads.
std::vector<Finding> check_against_plan(const Subject& subject, Severity gravest = Severity::error);

}  // namespace cuda_portable
