// The table [tool.cuda-portable] of a pyproject.toml.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/files.hpp"
#include "support/arch.hpp"

namespace cuda_portable {

/// An entry of [tool.cuda-portable.sources]: files that are only for some GPUs.
struct SourceScope {
  std::string pattern;
  std::vector<ImageName> architectures{};  ///< Suffixed cubins
  int minimum = 0;
};

struct ProjectSettings {
  fs::path file;
  std::vector<std::string> gpus;
  std::optional<std::string> driver;
  std::vector<std::string> excluded;
  std::vector<SourceScope> sources;
  bool requires_ptx = false;
  bool requires_gpu_code = false;
  std::string baseline;  ///< Relative to the current folder, not to the file as it is written there
};

/// Nothing if `text`, the content of `file`, has no such table.
std::optional<ProjectSettings> parse_project_settings(const std::string& text, const fs::path& file);
/// The table of `file`, which must have one.
ProjectSettings read_project_settings(const fs::path& file);
/// The table of the nearest pyproject.toml, in `folder` or above it. Unless it `is_needed`, a mistake in a file that
/// knows nothing of us is not ours to report.
std::optional<ProjectSettings> find_project_settings(const fs::path& folder, bool is_needed);
std::string project_settings_as_json(const std::optional<ProjectSettings>& settings);

}  // namespace cuda_portable
