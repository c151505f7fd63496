#pragma once

#include "gpu_tests/program_run.hpp"

namespace cuda_portable {

struct RehearsalResult {
  Gpu gpu;
  std::vector<Finding> findings{};
  std::optional<std::string> skip{};  ///< Why the run proves nothing
  // The symbols of the kernels that were launched.
  std::set<std::string> rehearsed{};
  std::set<std::string> not_rehearsed{};

  /// "passed", "failed" or "skipped"
  [[nodiscard]] std::string outcome() const { return has_errors(findings) ? "failed" : skip ? "skipped" : "passed"; }
};

/// Runs the program once, as if on another GPU: with that GPU's code, its answers and its limits.
RehearsalResult rehearse(const ProgramRunner& runner, const Gpu& gpu);

}  // namespace cuda_portable
