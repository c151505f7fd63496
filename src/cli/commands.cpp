#include "cli/commands.hpp"

#include "os/platform.hpp"
#include "os/process.hpp"
#include "os/progress.hpp"
#include "report/text_report.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {

std::optional<ProjectSettings> ProjectChoice::settings() const {
  if (is_ignored) return std::nullopt;
  if (file) return read_project_settings(*file);
  std::error_code removed;
  const auto folder = fs::current_path(removed);
  return removed ? std::nullopt : find_project_settings(folder, is_needed);
}

void FleetChoice::fill_from(const ProjectSettings& project) {
  if (!preset.empty()) return;
  if (gpus.empty()) gpus = project.gpus;
  if (!driver && !gpus.empty()) driver = project.driver;
}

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

std::vector<Gpu> FleetChoice::parse() const {
  const auto chosen = settings();
  auto parsed = parse_gpu_list(chosen.gpus);
  for (auto& gpu : parsed) {
    if (!gpu.driver && !chosen.driver.empty()) gpu.driver = parse_driver(chosen.driver);
  }
  return parsed;
}

fs::path package_folder() {
  auto folder = own_program_path().parent_path().parent_path() / "share/cmake/CudaPortable";
  if (!fs::exists(folder / "CudaPortableConfig.cmake"))
    throw InputError("this needs the installed package, but there is no {}", folder.string());
  return folder;
}

int settings_command(const ProjectChoice& choice) {
  fmt::print("{}", project_settings_as_json(choice.settings()));
  return exit_fine;
}

OnProgress terminal_progress() {
  return [progress = std::make_shared<Progress>()](std::string_view status) { progress->show(status); };
}

int print_findings(const std::vector<Finding>& findings) {
  fmt::print("{}", findings_as_text(findings));
  return has_errors(findings) ? exit_finding : exit_fine;
}

}  // namespace cuda_portable
