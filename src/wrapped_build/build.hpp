// `cuda-portable build`: runs any build, with this tool in the place of nvcc and of the linker.
#pragma once

#include "os/process.hpp"
#include "planning/planner.hpp"
#include "pyproject/settings.hpp"

namespace cuda_portable {

struct BuildSettings {
  PlanRequest request;
  bool only_verifies = false;
  std::vector<SourceScope> sources{};
  fs::path project_folder{};  ///< What the patterns of `sources` are relative to
};

struct BuildOutcome {
  ProcessResult command;
  bool is_refused = false;
  std::string report{};
};

BuildOutcome run_wrapped_build(const BuildSettings& settings, const std::vector<std::string>& command);

/// Does the work of nvcc or of a linker, and gives its exit code, if that is what `arguments` ask for.
std::optional<int> act_in_build(const std::vector<std::string>& arguments);

}  // namespace cuda_portable
