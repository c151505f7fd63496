#include "predict/hazards.hpp"

#include <algorithm>
#include <iterator>

#include "predict/links.hpp"

namespace cuda_portable {
namespace {

/// A template's mangled name has its arguments between I and E, and then the return type.
bool is_template_kernel(const std::string& symbol) {
  const auto end = symbol.find("Ev", symbol.find('I'));
  return symbol.starts_with("_Z") && end != std::string::npos && end + 2 < symbol.size();
}

class HazardSearch {
 public:
  HazardSearch(const DeviceCode& code, const Prediction& prediction, const Premises& premises)
      : code_(code), prediction_(prediction), machine_(prediction.machine), premises_(premises) {}

  std::vector<Hazard> find_all() && {
    if (!code_.binary().objects.empty()) examine_host_code(code_.build(code_.binary().objects.front()));
    if (!premises_.stub_driver.empty())
      hazards_.push_back({{.cause = Cause::stub_driver, .library = premises_.stub_driver}});
    find_unusable_embedded_code();
    for (const auto& outcome : prediction_.outcomes) {
      if (outcome.excuse == Excuse::specialised) find_templates_built_twice(*outcome.container);
      if (prediction_.looked_inside && outcome.counts() && loads(outcome.verdict))
        find_missing_kernels(*outcome.container);
    }
    if (prediction_.looked_inside && !code_.empty_launches().empty())
      hazards_.push_back({{Cause::kernel_never_built}, nullptr, code_.empty_launches()});
    return std::move(hazards_);
  }

 private:
  void add_if_driver_is_under(const Floor& floor) {
    const auto obstacle = hold_driver_to(floor, machine_);
    if (obstacle && obstacle->verdict == Verdict::fail) hazards_.push_back({floor.cause});
  }

  void examine_host_code(const Build& build) {
    const auto& binary = code_.binary();
    for (auto& reason : find_mixed_majors(binary.libraries)) hazards_.push_back({std::move(reason)});
    // Older code often works with a newer runtime, though NVIDIA does not promise it.
    const auto runtime = find_shared_runtime(binary);
    if (runtime && build.code_toolkit && build.code_toolkit->major_number() < runtime->second.major_number() &&
        code_.has_registered_kernels())
      hazards_.push_back(
          {{.cause = Cause::runtime_of_other_major, .version = *build.code_toolkit, .library = runtime->first}});
    if (!machine_.driver || hold_driver_to(runtime_floor(build), machine_)) return;
    auto imports = code_.imports();
    imports.insert(imports.end(), premises_.object_imports.begin(), premises_.object_imports.end());
    for (const auto& floor : floors_of_runtime_calls(imports, build.is_windows)) add_if_driver_is_under(floor);
    add_if_driver_is_under(nvrtc_floor(binary, build, imports));
  }

  /// A program that keeps one image for each GPU picks among them, and one with a suffix is for its own GPUs.
  void find_unusable_embedded_code() {
    const auto& outcomes = prediction_.outcomes;
    const auto is_data = [](const Outcome& outcome) { return outcome.excuse == Excuse::data; };
    if (!code_.has_registered_kernels() && premises_.accepts_variants) return;
    const bool has_a_choice = std::any_of(outcomes.begin(), outcomes.end(), [&](const Outcome& outcome) {
      return is_data(outcome) && loads(outcome.verdict) && code_.has_kernels(*outcome.container);
    });
    for (const auto& outcome : outcomes) {
      const auto& container = *outcome.container;
      if (!is_data(outcome) || outcome.verdict != Verdict::fail || outcome.awaits_link || is_suffixed(container))
        continue;
      if ((has_a_choice && is_for_one_capability(container)) || !code_.has_kernels(container)) continue;
      hazards_.push_back({{Cause::embedded_code_unusable},
                          &container,
                          code_.kernel_names(container).value_or(KernelNames()),
                          outcome});
    }
  }

  /// The other container supplies nothing: each file's launches go to its own copy, or all of them to one.
  void find_templates_built_twice(const Container& container) {
    auto kernels = code_.kernel_names(container).value_or(KernelNames());
    std::erase_if(kernels, [](const std::string& name) { return !is_template_kernel(name); });
    if (container.role == ContainerRole::unit && !kernels.empty())
      hazards_.push_back({{Cause::kernel_built_twice}, &container, std::move(kernels)});
  }

  void find_missing_kernels(const Container& container) {
    if (container.role == ContainerRole::embedded || container.images.size() < 2) return;
    // For separable code this is what went into the link, which rightly drops kernels that nothing launches.
    const auto* image = judge_container(container, machine_, premises_.visible).image;
    const auto& all = code_.kernel_names(container);
    if (image == nullptr || !image->is_readable() || !all) return;
    const auto& present = code_.kernel_names(*image);
    KernelNames missing;
    std::set_difference(all->begin(), all->end(), present.begin(), present.end(), std::back_inserter(missing));
    if (!missing.empty()) hazards_.push_back({{Cause::kernel_missing, image->name}, &container, std::move(missing)});
  }

  const DeviceCode& code_;
  const Prediction& prediction_;
  const Machine& machine_;
  const Premises& premises_;
  std::vector<Hazard> hazards_;
};

}  // namespace

std::vector<Hazard> find_hazards(const DeviceCode& code, const Prediction& prediction, const Premises& premises) {
  if (code.is_vendor_library()) return {};
  return HazardSearch(code, prediction, premises).find_all();
}

}  // namespace cuda_portable
