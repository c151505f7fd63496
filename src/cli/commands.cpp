#include "cli/commands.hpp"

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

std::vector<UnreadableFile> for_each_binary(const std::vector<std::string>& paths,
                                            const std::function<void(const DeviceCode&)>& visit) {
  std::vector<UnreadableFile> unreadable;
  for (const auto& path : paths) {
    try {
      visit(DeviceCode(read_binary(path)));
    } catch (const InputError& error) {
      fmt::print(stderr, "error: {}\n", printable(error.what()));
      unreadable.push_back({path, error.what()});
    }
  }
  return unreadable;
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
