// The command line as data, from which the manual page and the shells' completions are made.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cuda_portable {

struct OptionUsage {
  std::vector<std::string> names;  ///< Without dashes for an argument such as PATH
  std::string job;
  bool takes_value = false;
  std::vector<std::string> choices;

  [[nodiscard]] bool is_argument() const { return !names.front().starts_with('-'); }
};

struct CommandUsage {
  std::string name;
  std::string job;
  std::string footer;
  std::vector<OptionUsage> options;
};

struct Usage {
  std::string version;
  CommandUsage program;
  std::vector<CommandUsage> commands;
};

/// In roff, for man.
std::string manual_page(const Usage& usage);
/// What the last of `words` may become; they follow the program's name. Where there is none, shells offer files.
std::vector<std::string> completions(const Usage& usage, const std::vector<std::string>& words);
/// The script that has bash, zsh or fish ask for them.
std::string_view completion_script(std::string_view shell);

/// docs/findings.md
std::string findings_page();

}  // namespace cuda_portable
