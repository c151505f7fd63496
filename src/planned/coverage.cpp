#include "planned/coverage.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace cuda_portable {
namespace {

Excuse excuse_in_plan(const Subject& subject, const TracedBinary& binary, const Container& container, int sm) {
  const auto& images = container.images;
  const auto suits_gpu = [&](const Image& image) { return runs_on(image.name, sm) == Answer::yes; };
  // Installed tests hold binaries from before the mark. A scope with plain images too is the whole of its target.
  if (binary.origins.at(&container).owner == Owner::scoped && is_suffixed(container) &&
      std::none_of(images.begin(), images.end(), suits_gpu))
    return Excuse::scoped;
  if (const auto* part = binary.origins.at(&container).part; part != nullptr && sm < part->minimum)
    return Excuse::scoped;
  return subject.excuse_of(binary, container);
}

}  // namespace

Premises premises_of(const Subject& subject, const TracedBinary& binary, int sm) {
  return {.excuse = [&subject, &binary,
                     sm](const Container& container) { return excuse_in_plan(subject, binary, container, sm); },
          .accepts_variants = false};
}

std::vector<TracedOutcome> judge_subject(const Subject& subject, const Machine& machine, const ImageFilter& visible) {
  std::vector<TracedOutcome> outcomes;
  for (const auto& binary : subject.binaries()) {
    auto premises = premises_of(subject, binary, machine.sm);
    premises.visible = visible;
    for (auto& outcome : predict(binary.code, machine, premises).outcomes) {
      if (!outcome.counts()) continue;
      const auto& label = binary.origins.at(outcome.container).label;
      outcomes.push_back({{&binary.code, std::move(outcome), label, machine}, &binary});
    }
  }
  return outcomes;
}

std::string coverage_fix(const Plan& plan, const Origin& origin) {
  std::vector<std::string> names;
  for (const auto& planned : plan.gpus) {
    const auto& name = planned.gpu.name;
    const auto quoted = name.find_first_of(" ()") == std::string::npos ? name : fmt::format("\"{}\"", name);
    if (std::find(names.begin(), names.end(), quoted) == names.end()) names.push_back(quoted);
  }
  if (plan.is_wrapped && origin.owner == Owner::imported) {
    return fmt::format("this build did not compile {}: build it from clean, or link one that serves {}",
                       origin.part != nullptr ? origin.part->name : "that code", fmt::join(names, ", "));
  }
  if (!plan.is_planned && origin.owner != Owner::imported) {
    return fmt::format("set the project's own architectures so that it builds {} for {}",
                       origin.part != nullptr ? origin.part->name : plan.target, fmt::join(names, ", "));
  }
  if (origin.owner == Owner::library) {
    return fmt::format("cuda_target_architectures({} GPUS {})", origin.part->name, fmt::join(names, " "));
  }
  if (origin.owner == Owner::imported && origin.part != nullptr && origin.part->name == plan.target) {
    return fmt::format("compile that object for {} (OUTPUT_VARIABLE gives the flags), or {}", fmt::join(names, ", "),
                       plan.way_to_accept("<regex>"));
  }
  if (origin.owner == Owner::imported) {
    return fmt::format("link a build of {} that serves {}, or {}",
                       origin.part != nullptr ? origin.part->name : "that code", fmt::join(names, ", "),
                       plan.way_to_accept("<regex>"));
  }
  return fmt::format("find what changed the compile flags of {}, and rebuild it from clean", plan.target);
}

}  // namespace cuda_portable
