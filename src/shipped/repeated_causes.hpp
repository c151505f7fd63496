#pragma once

#include "assess/file_assessment.hpp"

namespace cuda_portable {

/// The findings of all files. Unless `verbose`, a cause that many files share on one GPU is told once.
std::vector<Finding> gather_findings(const std::vector<FileResult>& results, bool verbose);

}  // namespace cuda_portable
