#include "assess/file_wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::string fix_for_image(const Source& source, const Outcome& outcome, const Machine& machine) {
  if (!source.fix.empty()) return source.fix;
  const bool can_build = source.reader == Reader::builder;
  const char* kind = machine.jit == JitMode::force ? "compute" : "sm";
  // Code for one architecture seldom compiles for another, so that is not advised.
  if (machine.jit == JitMode::force || loads(outcome.verdict) || !is_suffixed(*outcome.container)) {
    return can_build ? fmt::format("build it with -gencode=arch=compute_{0},code={1}_{0}", machine.sm, kind)
                     : fmt::format("use a release of it that has {}_{} throughout", kind, machine.sm);
  }
  return can_build ? "that code is made for other GPUs; if host code chooses it only on those, name its files in "
                     "cuda_target_architectures(<target> SOURCES ...) or give --allow-partial, and otherwise give it a "
                     "fallback"
                   : "that code is made for other GPUs; if the program chooses it only on those, give --allow-partial";
}

std::string headline_of_fault(const Fault& fault, const Choice& choice, const Examinee& examinee, const Gpu& gpu,
                              bool is_partial) {
  const auto name = examinee.name();
  const auto file = own_name(examinee.code.binary().path);
  switch (fault.lack) {
    case Lack::doubt: return fmt::format("whether {} runs on {} is unknown.", name, gpu.describe());
    case Lack::cubin: return fmt::format("{} has no cubin for {}, which would JIT it.", file, gpu.describe());
    case Lack::optional_part:
      return fmt::format("{} loads {}, which has code that will not run on {}: {}.", name, file, gpu.describe(),
                         describe_consequence(choice));
    default:
      return failure_finding((is_partial && examinee.program.empty() ? "part of " : "") + name, gpu, choice).headline;
  }
}

}  // namespace

void add_outcomes(Finding& finding, const std::vector<LabelledOutcome>& outcomes, const Policy& policy) {
  constexpr std::size_t most_told_apart = 8;
  const bool is_dependency = policy.tolerance == Tolerance::dependency;
  const bool tells_each = policy.tells_each_container || (outcomes.size() <= most_told_apart && !is_dependency);
  std::vector<const LabelledOutcome*> told;
  for (const auto& each : outcomes) {
    const auto is_alike = [&](const LabelledOutcome* other) {
      return other->outcome.reason == each.outcome.reason &&
             other->outcome.container->image_list() == each.outcome.container->image_list();
    };
    if (tells_each || (told.size() < most_told_apart && std::none_of(told.begin(), told.end(), is_alike))) {
      told.push_back(&each);
      each.add_to(finding);
    } else if (policy.lists_every_kernel) {
      each.add_to(finding);
      finding.details.pop_back();
    }
  }
  if (told.size() == outcomes.size()) return;
  finding.details.push_back(fmt::format("And {}{}.", count_of(outcomes.size() - told.size(), "more fatbin"),
                                        is_dependency ? "" : "; --verbose tells of each"));
}

Finding word_fault(const Fault& fault, const std::vector<const Outcome*>& outcomes, const Examinee& examinee,
                   const Gpu& gpu, const Prediction& prediction, const Policy& policy) {
  const auto& code = examinee.code;
  const auto& machine = prediction.machine;
  const Choice first = outcomes.empty() ? prediction.host_failure.value_or(Choice{Verdict::fail, prediction.error})
                                        : static_cast<const Choice&>(*outcomes.front());
  Finding finding{.code = fault.code,
                  .severity = fault.severity,
                  .headline = headline_of_fault(fault, first, examinee, gpu, prediction.verdict == Verdict::partial),
                  .gpu = gpu.name,
                  .gpu_words = gpu.describe()};
  const auto reason = explain(first, machine);
  if (prediction.host_failure) {
    finding.details.push_back(fmt::format("{} has no device code, but {}.", own_name(code.binary().path), reason));
    if (const auto remedy = remedy_outside_the_images(first.cause(), examinee.reader())) finding.add_fix(*remedy);
  } else if (fault.lack == Lack::nothing_loads) {
    finding.details.emplace_back("Its build declared all of its kernels to be for other GPUs.");
  }
  std::vector<LabelledOutcome> labelled;
  for (const auto* outcome : outcomes) {
    auto source = examinee.source_of(*outcome->container);
    if (fault.lack != Lack::doubt)
      finding.add_fix(
          remedy_outside_the_images(first.cause(), source.reader).value_or(fix_for_image(source, *outcome, machine)));
    if (finding.file.empty()) finding.file = source.file;
    labelled.push_back({&code, *outcome, std::move(source.label), machine});
  }
  // An old driver or the wrong host stops every container alike, which is said once.
  const auto is_alike = [&](const Outcome& each) {
    return !each.counts() ||
           (each.verdict == first.verdict && each.reason == first.reason && each.lost_kernels.empty());
  };
  if (!policy.tells_each_container && outcomes.size() > 1 && !reason.empty() &&
      std::all_of(prediction.outcomes.begin(), prediction.outcomes.end(), is_alike)) {
    finding.details.push_back(
        fmt::format("Every fatbin{}: {}.", examinee.program.empty() ? "" : " of " + code.binary().path, reason));
  } else {
    add_outcomes(finding, labelled, policy);
  }
  return finding;
}

}  // namespace cuda_portable
