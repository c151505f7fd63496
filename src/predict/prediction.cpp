#include "predict/prediction.hpp"

#include <algorithm>
#include <utility>

#include "compat/errors.hpp"
#include "predict/excuses.hpp"
#include "predict/hazards.hpp"

namespace cuda_portable {
namespace {

const Image* find_ir_for(const Container& container, int sm) {
  const auto found = std::find_if(container.images.begin(), container.images.end(), [&](const Image& image) {
    return image.name.kind == ImageKind::lto &&
           runs_on({ImageKind::ptx, image.name.sm, image.name.suffix}, sm) == Answer::yes;
  });
  return found == container.images.end() ? nullptr : &*found;
}

std::vector<Outcome> judge_every_container(const DeviceCode& code, const Machine& machine, const ImageFilter& visible) {
  const auto containers = code.binary().containers();
  std::vector<Outcome> outcomes;
  outcomes.reserve(containers.size());
  std::set<const Container*> grouped;
  for (const auto& group : code.link_groups()) {
    grouped.insert(group.linked);
    grouped.insert(group.inputs.begin(), group.inputs.end());
    for (auto& outcome : judge_link_group(code, group, machine, visible)) {
      if (code.is_device_runtime(*outcome.container)) outcome.excuse = Excuse::vendor;
      outcomes.push_back(std::move(outcome));
    }
  }
  for (const auto* container : containers) {
    if (grouped.contains(container)) continue;
    auto& outcome = outcomes.emplace_back(judge_container(*container, machine, visible));
    if (container->role == ContainerRole::relocatable && outcome.error == no_binary_for_gpu)
      outcome.error = symbol_not_found;
    if (outcome.cause() == Cause::no_image &&
        (container->role != ContainerRole::unit || code.binary().format == "fatbin"))
      outcome.awaits_link = find_ir_for(*container, machine.sm) != nullptr;
  }
  return outcomes;
}

/// Learning the toolkit means unpacking a cubin, which NVIDIA's own libraries are spared where nothing depends on it.
bool needs_build(const DeviceCode& code, const Machine& machine) {
  return machine.driver || machine.is_jetson || !code.is_vendor_library() || !code.binary().libraries.found.empty();
}

void hold_parameters_to_driver(const DeviceCode& code, const Machine& machine, std::vector<Outcome>& outcomes) {
  if (!hold_driver_to(feature_floor("large_parameters", machine.is_windows, {}), machine)) return;
  for (auto& outcome : outcomes) {
    if (!outcome.counts() || !loads(outcome.verdict)) continue;
    if (auto obstacle = hold_driver_to(parameter_floor(code, outcome), machine))
      outcome = {*obstacle, outcome.container, nullptr, {obstacle->reason.name}};
  }
}

void apply_obstacles(const DeviceCode& code, const Machine& machine, std::vector<Outcome>& outcomes) {
  const Object* last = nullptr;
  std::optional<Choice> obstacle;
  for (auto& outcome : outcomes) {
    if (!outcome.counts()) continue;
    const auto& object = code.object_of(*outcome.container);
    if (std::exchange(last, &object) != &object)
      obstacle =
          find_obstacle(needs_build(code, machine) ? code.build(object) : Build{std::nullopt, object.cpu}, machine);
    if (overrules(obstacle, outcome.verdict)) outcome = {*obstacle, outcome.container};
  }
}

void sum_up(Prediction& prediction) {
  std::set<Verdict> seen;
  for (const auto& outcome : prediction.outcomes) {
    if (!outcome.counts()) continue;
    if (outcome.awaits_link) {
      seen.insert(Verdict::jit);
      prediction.images.insert(find_ir_for(*outcome.container, prediction.machine.sm)->name);
      continue;
    }
    seen.insert(outcome.verdict);
    if (loads(outcome.verdict)) prediction.images.insert(outcome.image->name);
    if (prediction.error == no_error) prediction.error = outcome.error;
  }
  const auto is_scoped = [](const Outcome& outcome) { return outcome.excuse == Excuse::scoped; };
  if (prediction.host_failure) {
    prediction.verdict = Verdict::fail;
    prediction.error = prediction.host_failure->error;
  } else if (seen.empty() && std::any_of(prediction.outcomes.begin(), prediction.outcomes.end(), is_scoped)) {
    prediction.verdict = Verdict::fail;
    prediction.error = no_binary_for_gpu;
  } else if (seen.contains(Verdict::fail)) {
    prediction.verdict = seen.size() == 1 ? Verdict::fail : Verdict::partial;
  } else if (seen.empty() || seen.contains(Verdict::unknown)) {
    prediction.verdict = Verdict::unknown;
  } else {
    prediction.verdict = seen.contains(Verdict::jit) ? Verdict::jit : Verdict::cubin;
  }
}

}  // namespace

Floor parameter_floor(const DeviceCode& code, const Outcome& outcome) {
  const auto& build = code.build(code.object_of(*outcome.container));
  auto floor = feature_floor("large_parameters", build.is_windows, {Cause::parameters_too_large, outcome.image->name});
  if (code.is_vendor_library() || build.toolkit < facts().feature_cuda.at("large_parameters") ||
      driver_floor(build, candidate_of(*outcome.image), 0).version >= floor.version) {
    return {};
  }
  for (const auto& kernel : code.symbols(*outcome.image).kernels) {
    floor.cause.name = kernel.symbol;
    if (kernel.parameter_bytes > facts().classic_parameter_bytes) return floor;
  }
  return {};
}

std::optional<Choice> find_host_failure(Build build, const Machine& machine) {
  // Folders hold tools and libraries for other hosts, which no program on this one loads.
  build.cpu.clear();
  auto obstacle = find_obstacle(build, machine);
  if (!obstacle || obstacle->verdict != Verdict::fail || obstacle->error == no_device) return std::nullopt;
  return obstacle;
}

Floor floor_of_host_code(const Build& build) {
  auto floor = build.imports;
  if (const auto runtime = runtime_floor(build); runtime.version) floor.raise_to(runtime);
  return floor;
}

Fit fit_of(const Outcome& outcome, const Machine& machine) {
  if (outcome.excuse == Excuse::specialised || outcome.excuse == Excuse::scoped) return Fit::variant;
  if (!outcome.counts()) return Fit::unneeded;
  if (loads(outcome.verdict) || outcome.awaits_link) return Fit::loads;
  if (outcome.verdict == Verdict::unknown) return Fit::in_doubt;
  const auto& images = outcome.container->images;
  const auto any_image = [&](const auto& holds) {
    return std::any_of(images.begin(), images.end(), [&](const Image& image) { return holds(image.name); });
  };
  if (any_image([&](const ImageName& name) {
        return name.kind == ImageKind::other || runs_on(name, machine.sm, machine.driver) != Answer::no;
      }))
    return Fit::blocked;
  return any_image([&](const ImageName& name) { return name.suffix == Suffix::none && name.sm < machine.sm; })
             ? Fit::for_older_gpus
             : Fit::for_other_gpus;
}

Prediction predict(const DeviceCode& code, Machine machine, const Premises& premises) {
  if (code.binary().is_windows()) machine = machine.on_windows();
  Prediction prediction;
  prediction.outcomes = judge_every_container(code, machine, premises.visible);
  excuse_code_for_other_gpus(code, machine, premises, prediction.outcomes);
  apply_obstacles(code, machine, prediction.outcomes);
  hold_parameters_to_driver(code, machine, prediction.outcomes);
  excuse_containers_with_nothing_to_run(code, prediction.outcomes);
  if (!code.has_kernels() && !code.binary().objects.empty())
    prediction.host_failure = find_host_failure(code.build(code.binary().objects.front()), machine);
  prediction.looked_inside = premises.looks_inside && !code.is_vendor_library();
  prediction.machine = std::move(machine);
  sum_up(prediction);
  prediction.hazards = find_hazards(code, prediction, premises);
  return prediction;
}

Floor driver_floor(const DeviceCode& code, const Prediction& prediction) {
  if (!code.has_kernels() && code.calls_cuda()) return floor_of_host_code(code.build(code.binary().objects.front()));
  if (prediction.images.empty()) return {std::nullopt};
  Floor floor;
  for (const auto& outcome : prediction.outcomes) {
    if (!outcome.counts() || !(loads(outcome.verdict) || outcome.awaits_link)) continue;
    const int sm = prediction.machine.sm;
    const auto image = outcome.awaits_link ? Candidate{{ImageKind::cubin, sm}} : candidate_of(*outcome.image);
    floor.raise_to(driver_floor(code.build(code.object_of(*outcome.container)), image, sm));
    if (prediction.looked_inside && !outcome.awaits_link) floor.raise_to(parameter_floor(code, outcome));
  }
  return floor;
}

}  // namespace cuda_portable
