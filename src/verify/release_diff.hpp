#pragma once

#include "verify/check.hpp"

namespace cuda_portable {

struct Release {
  std::vector<FileResult> files;  ///< Each judged for the known GPUs
  std::uint64_t bytes = 0;
};

enum class Change { none, lost, gained, floor_raised, floor_lowered, now_jit, now_cubin };
std::string_view name_of(Change change);

struct GpuChange {
  GpuResult before;
  GpuResult after;
  Change change = Change::none;
};

struct ReleaseDiff {
  std::vector<GpuChange> gpus;  ///< Those that either release supports, wholly or in part
  std::uint64_t bytes_before = 0;
  std::uint64_t bytes_after = 0;
  std::vector<Finding> findings;
};

ReleaseDiff compare_releases(const Release& before, const Release& after);

}  // namespace cuda_portable
