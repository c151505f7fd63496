#include <algorithm>

#include "cli/commands.hpp"
#include "compat/forward_compat.hpp"
#include "report/text_report.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::vector<Gpu> parse_gpu_options(const CheckOptions& options) {
  const auto settings = options.fleet.settings();
  std::vector<Gpu> gpus;
  for (const auto& name : split(settings.gpus, ",;")) {
    auto& gpu = gpus.emplace_back(parse_gpu(name));
    if (!gpu.driver && !settings.driver.empty()) gpu.driver = parse_driver(settings.driver);
    if (options.forward_compat) gpu.forward_compat = parse_cuda_version(*options.forward_compat);
  }
  return gpus;
}

/// There is no compiler to ask, so an image for it is the evidence that a capability exists.
void require_known_capabilities(const std::vector<Gpu>& gpus, const std::vector<std::string>& paths) {
  for (const auto& gpu : gpus) {
    if (facts().architecture(gpu.sm) != nullptr) continue;
    bool is_built = false;
    for_each_binary(paths, [&](const DeviceCode& code) {
      for (const auto* container : code.binary().containers()) {
        for (const auto& image : container->images) is_built = is_built || image.name.sm == gpu.sm;
      }
    });
    if (!is_built) {
      throw InputError("unknown GPU '{}': compute capability {} is neither in this tool's tables nor in these files",
                       gpu.name, dotted_capability(gpu.sm));
    }
  }
}

}  // namespace

int check_command(const CheckOptions& options) {
  const auto gpus = parse_gpu_options(options);
  require_known_capabilities(gpus, options.paths);
  std::vector<FileResult> results;
  const auto unreadable = for_each_binary(options.paths, [&](const DeviceCode& code) {
    results.push_back(check_file(code, gpus, options.policy));
    if (!options.json) fmt::print("{}", check_as_text(results.back()));
  });
  if (options.json) fmt::print("{}", check_as_json(results, unreadable));
  if (!unreadable.empty()) return exit_bad_input;
  const bool has_finding =
      std::any_of(results.begin(), results.end(), [](const FileResult& each) { return has_errors(each.findings); });
  return has_finding ? exit_finding : exit_fine;
}

}  // namespace cuda_portable
