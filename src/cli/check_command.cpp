#include <algorithm>

#include "assess/package_wording.hpp"
#include "cli/shipped_commands.hpp"
#include "findings/codes.hpp"
#include "inputs/file_kinds.hpp"
#include "report/json_report.hpp"
#include "report/page_report.hpp"
#include "shipped/software.hpp"

namespace cuda_portable {
namespace {

/// Findings name a file without its folder, which is not enough where two files share a name.
void tell_namesakes_apart(std::vector<FileResult>& results) {
  std::map<std::string, int> files_named;
  for (const auto& result : results) ++files_named[own_name(result.path)];
  for (auto& result : results) {
    if (files_named.at(own_name(result.path)) == 1) continue;
    for (auto& finding : result.findings) finding.details.insert(finding.details.begin(), "In " + finding.file + ":");
  }
}

void name_packages(std::vector<Survey>& surveys, const InstalledPackages& installed, const GateOptions& options) {
  for (auto& survey : surveys) {
    const auto& path = survey.inventory.path;
    const auto* owner = installed.belonging_of(path).package;
    survey.package = owner != nullptr ? owner->describe() : name_of_place(place_of_loose_file(path, options.labels()));
  }
}

}  // namespace

int check_command(const GateOptions& options) {
  const auto gpus = options.named_gpus();
  Baseline baseline(options.baseline, options.labels());
  std::vector<FileResult> results;
  std::vector<Survey> surveys;
  CapabilityEvidence evidence;
  CodeUse use;
  bool is_package = false;
  auto policy = options.policy;
  policy.tells_each_container = options.verbose;
  policy.lists_every_kernel = baseline.is_in_use();
  Tree tree;
  const auto keep = [&](const DeviceCode& code, bool /*was_named*/) {
    auto own_gpus = gpus;
    if (const auto* root = tree.root_of(code.binary().path))
      std::erase_if(own_gpus, [&](const Gpu& gpu) { return !root->serves(gpu); });
    if (own_gpus.empty() && !gpus.empty()) return false;
    auto result = assess_file({code}, own_gpus, policy);
    if (result.gpus.empty()) {
      // Host code counts only where its links stop it; a warning about it does not stand in for device code.
      if (result.findings.empty()) return false;
      results.push_back(std::move(result));
      return has_errors(results.back().findings);
    }
    evidence.add(code);
    if (!gpus.empty()) use.add(code, gpus, options.policy.jit);
    is_package = is_package || code.binary().is_packaged || is_in_site_packages(result.path);
    if (options.format == "html")
      surveys.push_back(survey_file(code, gpus.empty() ? known_gpus() : own_gpus, options.policy.jit));
    results.push_back(std::move(result));
    return true;
  };
  for_each_binary(options.paths, options.inputs, tree, keep,
                  [&](const std::string& path) { results.push_back(result_without_device_code(path)); });
  evidence.require_known(gpus);
  std::set<const PackageName*> with_gpu_code;
  for (const auto& result : results) {
    if (!result.gpus.empty()) with_gpu_code.insert(tree.packages.belonging_of(result.path).package);
  }
  for (const auto& package : tree.packages.all()) {
    if (!policy.requires_gpu_code || package.is_installed || with_gpu_code.contains(&package)) continue;
    const auto path = package.site.empty() ? package.describe() : package.site.substr(0, package.site.size() - 1);
    std::erase_if(results, [&](const FileResult& each) { return each.path == path; });
    results.push_back(result_without_device_code(path));
    results.back().findings.back().add_fix(gpu_code_fix);
  }
  for (auto& result : results)
    std::erase_if(result.findings, [&](const Finding& finding) { return baseline.accepts(finding); });
  tell_namesakes_apart(results);

  const bool passes =
      std::none_of(results.begin(), results.end(), [](const FileResult& each) { return has_errors(each.findings); });
  auto context = finish_gate(options, tree.gaps, baseline);
  if (!gpus.empty()) context.code_use = use;
  context.points_to_supports = is_package && !passes;
  if (options.format == "json") {
    fmt::print("{}", check_as_json(results, context));
  } else if (options.format == "html") {
    name_packages(surveys, tree.packages, options);
    fmt::print("{}", check_as_html(results, surveys, context));
  } else {
    print_summary(summarise(results, context), options, context);
  }
  return exit_code_of_gate(passes, context);
}

}  // namespace cuda_portable
