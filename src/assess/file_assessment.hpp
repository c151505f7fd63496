#pragma once

#include <set>
#include <string>
#include <vector>

#include "assess/examinee.hpp"
#include "assess/policy.hpp"

namespace cuda_portable {

struct GpuResult {
  Gpu gpu;
  Verdict verdict = Verdict::unknown;
  int error = 0;
  std::set<ImageName> images;
  std::optional<Version> driver_floor;  ///< Only where the known GPUs are listed
};

struct FileResult {
  std::string path;
  std::vector<GpuResult> gpus;
  std::vector<Finding> findings;
  bool lists_known_gpus = false;
};

/// One product for each compute capability.
std::vector<Gpu> known_gpus();
FileResult result_without_device_code(const std::string& path);

/// Predicts, assesses and words one file. With no GPUs, it lists what the known ones get, and from which driver. A file
/// without device code has no rows.
FileResult assess_file(const Examinee& examinee, const std::vector<Gpu>& named, const Policy& policy);

}  // namespace cuda_portable
