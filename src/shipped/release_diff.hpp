#pragma once

#include <map>

#include "assess/file_assessment.hpp"
#include "inputs/root.hpp"
#include "shipped/kernel_limits.hpp"

namespace cuda_portable {

/// How many containers that hold one kernel load on one GPU, and how many fail.
struct KernelTally {
  std::uint32_t loading = 0;
  std::uint32_t failing = 0;
};

/// A file's result on one GPU. A release may have 20,000 files, so equal results are kept once.
struct FileOnGpu {
  Verdict verdict = Verdict::unknown;
  int error = 0;
  std::set<ImageName> images;
  std::optional<Version> driver_floor;
  bool counts = true;  ///< False for host code that nothing stops, and for another host's image

  bool operator==(const FileOnGpu&) const = default;
};

struct ReleaseFile {
  std::string name;
  std::size_t results = 0;  ///< Its place in `Release::results`
};

/// Each file and each kernel is judged for each GPU.
struct Release {
  explicit Release(std::vector<Gpu> judged_for) : gpus(std::move(judged_for)) {}

  std::vector<Gpu> gpus;
  std::vector<ReleaseFile> files;
  std::vector<std::vector<FileOnGpu>> results;
  std::map<std::string, std::vector<KernelTally>> kernels;
  KernelLimits kernel_limits;
  std::uint64_t bytes = 0;

  void add(const DeviceCode& code, const Root* root);
  [[nodiscard]] const FileOnGpu& result_of(const ReleaseFile& file, std::size_t gpu) const {
    return results[file.results][gpu];
  }
};

enum class Change { none, lost, gained, floor_raised, floor_lowered, now_jit, now_cubin };
std::string_view name_of(Change change);

struct GpuChange {
  GpuResult before;
  GpuResult after;
  Change change = Change::none;
  std::vector<std::string> lost_files{};
};

struct ReleaseDiff {
  std::vector<GpuChange>
      gpus;  ///< Those that were named; or else those that either release supports, wholly or in part
  std::uint64_t bytes_before = 0;
  std::uint64_t bytes_after = 0;
  std::vector<Finding> findings;

  /// What a baseline must list to accept the finding: the files that lost the GPU, or the new floor.
  [[nodiscard]] std::vector<std::string> particulars_of(const Finding& finding) const;
};

/// The verdict on two things that must both run.
Verdict combined(Verdict left, Verdict right);
ReleaseDiff compare_releases(const Release& before, const Release& after, bool were_gpus_named);

}  // namespace cuda_portable
