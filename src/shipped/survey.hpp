#pragma once

#include "assess/file_assessment.hpp"
#include "shipped/inventory.hpp"

namespace cuda_portable {

/// The closer look that the HTML page shows.
struct Survey {
  Inventory inventory;
  std::string package{};
  std::vector<std::vector<Verdict>> grid;  ///< A row for each GPU, a column for each recent driver branch
  std::vector<std::pair<std::uint64_t, std::string>> largest_kernels;  ///< Bytes of machine code over all cubins
  std::map<ImageName, std::uint64_t> unused_bytes;                     ///< In images that none of the GPUs picks
};

/// Those of the last two CUDA majors.
std::vector<Version> recent_driver_branches();

Survey survey_file(const DeviceCode& code, const std::vector<Gpu>& gpus, JitMode jit);

}  // namespace cuda_portable
