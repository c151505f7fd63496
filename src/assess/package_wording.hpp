// Words the answer of `supports` for someone who uses the software and cannot build it.
#pragma once

#include "assess/fleet_support.hpp"
#include "findings/finding.hpp"

namespace cuda_portable {

/// One shortfall, with whose it is.
struct PackageShortfall {
  const Package* package;
  const GpuSupport* row;
  const Shortfall* shortfall;
};

inline constexpr const char* gpu_code_fix =
    "build it where nvcc is found; a PyTorch extension also needs FORCE_CUDA=1 on a machine with no GPU";

/// A file by its path in its package.
std::string path_in_package(const std::string& path);

/// One finding for shortfalls that have one cause. Unless `verbose`, it lists only the first few files.
Finding describe_shortfalls(const std::vector<PackageShortfall>& alike, bool verbose);
/// Which of several builds serves which GPUs, and which requirements were not judged.
std::vector<Finding> describe_package(const Package& package, std::size_t index, std::span<const GpuSupport> rows);

}  // namespace cuda_portable
