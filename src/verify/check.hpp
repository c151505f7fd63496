#pragma once

#include <set>
#include <string>
#include <vector>

#include "verify/finding.hpp"

namespace cuda_portable {

struct CheckPolicy {
  JitMode jit = JitMode::automatic;
  bool require_ptx = false;
  bool require_cubin = false;
  bool allow_partial = false;
  bool find_hollow = false;
};

struct GpuResult {
  Gpu gpu;
  Verdict verdict = Verdict::unknown;
  int error = 0;
  std::set<ImageName> images;
};

struct FileResult {
  std::string path;
  std::vector<GpuResult> gpus;
  std::vector<Finding> findings;
};

/// Judges a file that comes with no plan.
FileResult check_file(const DeviceCode& code, const std::vector<Gpu>& gpus, const CheckPolicy& policy);

bool has_plain_ptx(const Container& container);
/// "app will not run on T4 (7.5): error 209, no kernel image is available."
std::string failure_headline(const std::string& subject, const Gpu& gpu, int error);

}  // namespace cuda_portable
