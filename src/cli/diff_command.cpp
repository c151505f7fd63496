#include <fmt/format.h>

#include "cli/commands.hpp"
#include "report/text_report.hpp"

namespace cuda_portable {

int diff_command(const DiffOptions& options) {
  bool is_readable = true;
  const auto read_release = [&](const std::string& path) {
    Release release;
    const auto add = [&](const DeviceCode& code, bool /*was_named*/) {
      auto result = check_file(code, {}, {});
      if (result.gpus.empty()) return true;
      release.files.push_back(std::move(result));
      release.bytes += code.binary().device_code_bytes();
      return true;
    };
    is_readable = for_each_binary({path}, {.scan = true}, add, [](const std::string&) {}).empty() && is_readable;
    return release;
  };
  const auto before = read_release(options.old_path);
  auto diff = compare_releases(before, read_release(options.new_path));
  if (!is_readable) return exit_bad_input;
  // A gate that compares nothing with nothing must not pass.
  if (diff.gpus.empty())
    diff.findings.push_back({Severity::error, "neither release has device code that runs on a known GPU.", {}, {}});
  fmt::print("{}", options.json ? diff_as_json(diff) : diff_as_text(diff, wants_colour()));
  return has_errors(diff.findings) ? exit_finding : exit_fine;
}

}  // namespace cuda_portable
