// What the commands share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compat/gpu.hpp"
#include "findings/finding.hpp"
#include "fleet/presets.hpp"
#include "pyproject/settings.hpp"
#include "support/on_progress.hpp"

namespace cuda_portable {

enum ExitCode : int { exit_fine = 0, exit_finding = 1, exit_bad_input = 2, exit_cannot_test = 77 };

/// Which pyproject.toml a command follows.
struct ProjectChoice {
  std::optional<std::string> file;
  bool is_ignored = false;
  bool is_needed = true;  ///< Nothing else names the GPUs

  [[nodiscard]] std::optional<ProjectSettings> settings() const;
};

/// The GPUs of --gpu and of --preset together.
struct FleetChoice {
  std::vector<std::string> gpus;
  std::optional<std::string> driver;
  std::string preset;
  std::string presets_file;

  /// Takes from the project what the command line leaves open.
  void fill_from(const ProjectSettings& project);
  [[nodiscard]] PresetSettings settings() const;
  /// Each with its own driver, or else the common one.
  [[nodiscard]] std::vector<Gpu> parse() const;
};

/// The installed CMake package that belongs to this tool.
fs::path package_folder();
int settings_command(const ProjectChoice& choice);

/// Draws on standard error, if that is a terminal.
OnProgress terminal_progress();
int print_findings(const std::vector<Finding>& findings);

}  // namespace cuda_portable
