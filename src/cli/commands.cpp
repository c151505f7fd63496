#include "cli/commands.hpp"

#include <unistd.h>

#include "report/text_report.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {

PresetSettings FleetChoice::settings() const {
  if (gpus.empty() && preset.empty()) throw InputError("name the GPUs with --gpu or --preset");
  auto all = preset.empty() ? PresetSettings() : find_preset(preset, presets_file);
  for (const auto& list : gpus) {
    if (split(list, ",;").empty()) throw InputError("--gpu needs a GPU, such as A100 or 8.0");
    all.gpus += ";" + list;
  }
  if (driver) all.driver = parse_driver(*driver).text();
  return all;
}

std::vector<UnreadableFile> for_each_binary(const std::vector<std::string>& paths, const InputOptions& options,
                                            const std::function<bool(const DeviceCode&, bool was_named)>& visit,
                                            const std::function<void(const std::string&)>& on_nothing) {
  std::vector<UnreadableFile> unreadable;
  std::size_t reported = 0;
  InputWalker walker(
      options,
      [&](Binary binary, bool was_named) { reported += visit(DeviceCode(std::move(binary)), was_named) ? 1 : 0; },
      [&](const std::string& path, const std::string& cause) {
        fmt::print(stderr, "error: {}\n", printable(cause));
        unreadable.push_back({path, cause});
        ++reported;
      });
  for (const auto& path : paths) {
    const auto before = reported;
    if (walker.walk(path) && reported == before && !walker.met_known_files()) on_nothing(path);
  }
  return unreadable;
}

bool wants_colour() {
  return isatty(STDOUT_FILENO) != 0 && environment_value("NO_COLOR").value_or("").empty() &&
         environment_value("TERM") != "dumb";
}

Subject open_subject(const TestOptions& options) {
  if (!options.plan.empty()) return Subject(read_plan(options.plan));
  if (options.paths.empty()) throw InputError("name a binary, or give --plan");
  return Subject(options.paths);
}

int print_findings(const std::vector<Finding>& findings) {
  fmt::print("{}", findings_as_text(findings));
  return has_errors(findings) ? exit_finding : exit_fine;
}

}  // namespace cuda_portable
