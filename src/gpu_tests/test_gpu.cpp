#include "gpu_tests/test_gpu.hpp"

#include <algorithm>

#include "compat/errors.hpp"
#include "device/environment.hpp"
#include "support/error.hpp"

namespace cuda_portable {

std::vector<Device> devices_to_test(const Driver& driver) {
  const auto& visible = driver.devices();
  const auto first = allocated_gpu().value_or(0);
  if (first >= visible.size()) {
    throw NoGpu(fmt::format("CTest gave this test GPU {}, but only {} are visible", first, visible.size()));
  }
  std::vector<Device> devices{visible[first]};
  for (const auto& device : visible) {
    if (std::none_of(devices.begin(), devices.end(), [&](const Device& kept) { return kept.sm == device.sm; })) {
      devices.push_back(device);
    }
  }
  return devices;
}

void require_planned_machine(const Subject& subject, const Driver& driver, const Device& device) {
  if (!subject.plan()) return;
  const auto& plan = *subject.plan();
  const auto machine = driver.machine(device);
  const auto here = fmt::format("{} with a CUDA {} driver", device.describe(), driver.cuda_version().text());
  bool is_declared = false;
  for (const auto& gpu : plan.declared_gpus()) {
    if (gpu.sm != device.sm) continue;
    is_declared = true;
    const auto oldest = Machine::of(gpu).driver;
    if (oldest && (!machine.driver || machine.driver->reaches(*oldest))) return;
  }
  if (!is_declared && std::none_of(plan.images.begin(), plan.images.end(), [&](const ImageName& image) {
        return runs_on(image, device.sm, machine.driver) == Answer::yes;
      })) {
    throw NoGpu(
        fmt::format("this GPU, {}, is not among those that {} was built for. Add it to GPUS", here, plan.target));
  }
  for (const auto& traced : judge_subject(subject, machine)) {
    if (!driver_remedy(traced.outcome.error)) continue;
    throw NoGpu(fmt::format("{} was not declared for {}, and is too new for it: {}", plan.target, here,
                            explain(traced.outcome, machine)));
  }
}

std::optional<Finding> check_jit_is_possible(const Subject& subject, const Driver& driver, const Device& device) {
  Finding finding{codes::no_plain_ptx,
                  Severity::error,
                  fmt::format("{} cannot be JITted: {}.", subject.name(), describe_error(no_binary_for_gpu)),
                  {},
                  {"build it with plain PTX, as cuda_target_architectures does"}};
  std::string reason_to_skip;
  for (const auto& traced : judge_subject(subject, driver.machine(device), user_ptx_filter(subject))) {
    const auto& outcome = traced.outcome;
    const auto owner = traced.origin().owner;
    if (outcome.verdict != Verdict::fail || owner == Owner::imported) continue;
    if (owner != Owner::scoped && !has_plain_ptx(*outcome.container)) {
      traced.add_to(finding);
      if (outcome.error != no_binary_for_gpu) {
        finding.headline = fmt::format("{} cannot be JITted: {}.", subject.name(), describe_error(outcome.error));
      }
    } else if (outcome.error == unsupported_ptx_version) {
      reason_to_skip = fmt::format(
          "the PTX is newer than this driver (CUDA {}): {}. To test JIT here, update the "
          "driver or build with a toolkit no newer than it",
          driver.cuda_version().text(), explain(outcome, traced.machine));
    } else if (outcome.error != insufficient_driver) {
      reason_to_skip = fmt::format(
          "the PTX is newer than this GPU, {}. {} To test JIT here, add PTX {} to "
          "cuda_target_architectures, or configure with -DCUDA_PORTABLE_PTX=ALL",
          device.describe(), traced.describe(), device.sm);
    }
  }
  if (!finding.details.empty()) return finding;
  if (!reason_to_skip.empty()) throw CannotTest(reason_to_skip);
  return std::nullopt;
}

std::optional<Finding> find_hidden_jit(const Subject& subject, const Driver& driver, const Device& device) {
  if (!subject.plan() || !subject.plan()->promises_cubin(device.sm)) return std::nullopt;
  Finding finding{codes::would_jit, Severity::error,
                  fmt::format("{} was promised a cubin, but JITs part of {}.", device.describe(), subject.name())};
  for (const auto& traced : judge_subject(subject, driver.machine(device))) {
    if (!loads(traced.outcome.verdict) || traced.outcome.image->name.kind != ImageKind::ptx) continue;
    traced.add_to(finding);
    finding.add_fix(coverage_fix(*subject.plan(), traced.origin()));
  }
  if (finding.details.empty()) return std::nullopt;
  return finding;
}

ImageFilter user_ptx_filter(const Subject& subject) {
  std::set<const Container*> narrowed;
  for (const auto& binary : subject.binaries()) {
    for (const auto& [container, origin] : binary.origins) {
      const bool is_users =
          origin.owner == Owner::target || origin.owner == Owner::library || origin.owner == Owner::scoped;
      if (!is_users || container->role == ContainerRole::embedded) continue;
      const bool is_exempt = binary.code.has_kernels(*container) && !subject.is_judged(binary, *container);
      if (is_exempt && container->role != ContainerRole::linked) continue;
      narrowed.insert(container);
    }
    // Hiding a linked cubin makes the driver link the inputs again.
    for (const auto& group : binary.code.link_groups()) {
      const bool has_users_input = std::any_of(group.inputs.begin(), group.inputs.end(),
                                               [&](const Container* input) { return narrowed.contains(input); });
      if (has_users_input) {
        narrowed.insert(group.linked);
      } else {
        narrowed.erase(group.linked);
      }
    }
  }
  return [narrowed](const Container& container, const Image& image) {
    return !narrowed.contains(&container) || image.name.kind == ImageKind::ptx;
  };
}

}  // namespace cuda_portable
