#include <algorithm>

#include "cli/shipped_commands.hpp"
#include "doctor/node.hpp"
#include "report/json_report.hpp"
#include "report/page_report.hpp"
#include "shipped/software.hpp"

namespace cuda_portable {
namespace {

std::string active_environment() {
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (auto folder = environment_value(variable).value_or(""); !folder.empty()) return folder;
  }
  throw InputError("no virtual or conda environment is active. Give a wheel, a folder or a container image");
}

std::vector<Gpu> gpus_of_this_machine() {
  if (!Driver::probe()) return {};
  const auto node = examine_node("/proc/driver/nvidia");
  std::vector<Gpu> gpus;
  for (const auto& device : node.gpus) {
    if (std::any_of(gpus.begin(), gpus.end(), [&](const Gpu& gpu) { return gpu.sm == device.sm; })) continue;
    const auto product = find_product(device.name);
    auto& gpu =
        gpus.emplace_back(product && product->sm == device.sm ? *product : parse_gpu(dotted_capability(device.sm)));
    if (!gpu.product.empty()) gpu.name = gpu.product;
    gpu.host_cpu = node.cpu;
    // The library's, which is not the kernel's where cuda-compat is in use.
    gpu.driver = node.library_version;
    if (!gpu.driver && node.cuda_version) gpu.driver = branch_of_cuda(*node.cuda_version);
  }
  return gpus;
}

}  // namespace

int supports_command(const GateOptions& given) {
  auto options = given;
  if (options.paths.empty()) options.paths.push_back(active_environment());
  const auto named = options.named_gpus();
  const auto gpus = named.empty() ? gpus_of_this_machine() : named;
  const auto asked = gpus.empty() ? known_gpus() : gpus;
  const auto grid = options.format == "html" ? recent_driver_branches() : std::vector<Version>();
  Baseline baseline(options.baseline, options.labels());
  options.inputs.passes_over_caches = true;
  auto scope = SketchScope::of(asked);
  scope.has_old_drivers |= !grid.empty();
  SoftwareCollector collector(scope);
  CapabilityEvidence evidence;
  const auto collect = [&](const DeviceCode& code, bool /*was_named*/) {
    collector.add(code);
    evidence.add(code);
    return true;
  };
  Tree tree;
  for_each_binary(options.paths, options.inputs, tree, collect, [](const std::string&) {});
  evidence.require_known(named);

  const auto contents = collector.sort_into_packages(tree, options.labels());
  auto packages = arrange_packages(contents, tree);
  const bool has_no_gpu_code =
      std::all_of(packages.begin(), packages.end(), [](const Package& each) { return each.bytes() == 0; });
  const SupportReport report(std::move(packages), asked,
                             {options.verbose, gpus.empty(), tree.gaps.hide_code(has_no_gpu_code), grid}, baseline);
  auto context = finish_gate(options, tree.gaps, baseline);
  if (!gpus.empty()) context.code_use = measure_use(contents, gpus);
  if (options.format == "json") {
    fmt::print("{}", supports_as_json(report, context));
  } else if (options.format == "html") {
    fmt::print("{}", supports_as_html(report, context));
  } else {
    print_summary(summarise(report, context), options, context);
  }
  return exit_code_of_gate(report.passes(), context);
}

}  // namespace cuda_portable
