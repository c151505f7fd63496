#pragma once

#include "gpu_tests/rehearsal.hpp"

namespace cuda_portable {

std::string rehearsal_as_text(const RehearsalResult& result);
/// A row for each GPU.
std::string rehearsals_as_table(const std::vector<RehearsalResult>& results);
/// As schemas/run.schema.json describes it.
std::string rehearsals_as_json(const std::vector<RehearsalResult>& results);

}  // namespace cuda_portable
