#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cuda_portable {

struct ProcessRequest {
  std::vector<std::string> command;
  std::map<std::string, std::string> environment;  ///< Added to ours
  std::optional<double> timeout_seconds;
  std::string output_file;            ///< Empty to pass the output on
  std::function<void(int)> on_start;  ///< Gets the process group, if the child has one of its own
  std::function<void(int)> on_child;  ///< Gets its process id, on Linux
  std::function<void()> while_waiting;
};

struct ProcessResult {
  int exit_code = 0;
  int signal = 0;
  bool timed_out = false;
  double seconds = 0;

  [[nodiscard]] bool succeeded() const { return exit_code == 0 && signal == 0 && !timed_out; }
  /// "exited with code 3"
  [[nodiscard]] std::string describe() const;
};

/// "9 (Killed)"
std::string describe_signal(int signal);
/// Looks on PATH if the name has no slash. On Windows the name may lack its ".exe".
std::optional<std::string> find_program(const std::string& name);
/// Runs with no shell. The child dies with us.
ProcessResult run_process(const ProcessRequest& request);
/// Also gives what it printed, by way of the file `output`.
std::pair<ProcessResult, std::string> run_captured(std::vector<std::string> command,
                                                   const std::filesystem::path& output);

}  // namespace cuda_portable
