#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cuda_portable {

struct LoggedFailure {
  std::string kernel;
  int error = 0;
};

/// The kernels that a CUDA_LOG_FILE says could not be loaded, each once. Other error lines are no verdict:
/// sound programs write them too.
std::vector<LoggedFailure> parse_driver_log(std::string_view log);

/// The first error that a running kernel caused, or 0.
int find_logged_fault(std::string_view log);

}  // namespace cuda_portable
