#pragma once

#include "cli/commands.hpp"

namespace cuda_portable {

/// For load and run. The code under test is the plan's, or else that of `paths`.
struct TestOptions {
  std::vector<std::string> paths;
  std::string plan;
  bool jit = false;
  FleetChoice as;
  std::optional<std::string> memory;
  bool json = false;
  std::vector<std::string> gpus;
  std::optional<double> timeout_seconds;
  std::vector<std::string> command;
};

int load_command(const TestOptions& options);
int run_command(const TestOptions& options);

}  // namespace cuda_portable
