#include "verify/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compat/errors.hpp"
#include "support/files.hpp"
#include "verify/hollow.hpp"
#include "verify/judgement.hpp"

namespace cuda_portable {
namespace {

std::string file_name_of(const DeviceCode& code) { return fs::path(code.binary().path).filename().string(); }

std::string label_in_file(const DeviceCode& code, const Container& container) {
  const auto& object = code.object_of(container);
  auto label = code.binary().label(object);
  if (object.containers.size() == 1) return label;
  return fmt::format("Container {} of {}", &container - object.containers.data() + 1, label);
}

void add_outcomes(const DeviceCode& code, const Judgement& judgement, Verdict verdict, Finding& finding) {
  constexpr std::size_t most_listed = 20;
  std::size_t count = 0;
  for (const auto& outcome : judgement.outcomes) {
    if (outcome.verdict != verdict || !code.has_kernels(*outcome.container) || ++count > most_listed) continue;
    finding.details.push_back(describe_outcome(code, outcome, label_in_file(code, *outcome.container)));
  }
  if (count > most_listed) finding.details.push_back(fmt::format("And {} more containers.", count - most_listed));
}

std::optional<Finding> explain(const DeviceCode& code, const Gpu& gpu, const Judgement& judgement,
                               const CheckPolicy& policy) {
  const auto file = file_name_of(code);
  const auto add_cubin = fmt::format("build it with -gencode=arch=compute_{0},code=sm_{0}", gpu.sm);
  Finding finding;
  if (judgement.verdict == Verdict::fail || judgement.verdict == Verdict::partial) {
    const bool is_partial = judgement.verdict == Verdict::partial;
    const bool has_doubt = std::any_of(judgement.outcomes.begin(), judgement.outcomes.end(),
                                       [](const Outcome& outcome) { return outcome.verdict == Verdict::unknown; });
    const bool needs_jit = std::any_of(judgement.outcomes.begin(), judgement.outcomes.end(),
                                       [](const Outcome& outcome) { return outcome.verdict == Verdict::jit; });
    if (is_partial && policy.allow_partial && !has_doubt && !(policy.require_cubin && needs_jit)) {
      finding.severity = Severity::warning;
    }
    finding.headline = failure_headline(is_partial ? "part of " + file : file, gpu, judgement.error);
    add_outcomes(code, judgement, Verdict::fail, finding);
    add_outcomes(code, judgement, Verdict::unknown, finding);
    if (policy.require_cubin) add_outcomes(code, judgement, Verdict::jit, finding);
    finding.add_fix(remedy_outside_the_images(judgement.error)
                        .value_or(policy.jit == JitMode::force
                                      ? fmt::format("build it with -gencode=arch=compute_{0},code=compute_{0}", gpu.sm)
                                      : add_cubin));
  } else if (judgement.verdict == Verdict::unknown) {
    finding.headline = fmt::format("whether {} runs on {} is unknown.", file, gpu.describe());
    add_outcomes(code, judgement, Verdict::unknown, finding);
  } else if (judgement.verdict == Verdict::jit && policy.require_cubin) {
    finding.headline = fmt::format("{} has no cubin for {}, which would JIT it.", file, gpu.describe());
    add_outcomes(code, judgement, Verdict::jit, finding);
    finding.add_fix(add_cubin);
  } else {
    return std::nullopt;
  }
  return finding;
}

void check_trailing_ptx(const DeviceCode& code, std::vector<Finding>& findings) {
  Judgement lacking;
  for (const auto* container : code.binary().containers()) {
    // A device link's PTX stays in its inputs.
    const auto& groups = code.link_groups();
    const bool has_inputs =
        std::any_of(groups.begin(), groups.end(), [&](const LinkGroup& group) { return group.linked == container; });
    if (has_inputs || has_plain_ptx(*container) || !code.has_kernels(*container)) continue;
    lacking.outcomes.push_back({container, Verdict::fail, no_binary_for_gpu, nullptr, {}, {}});
  }
  if (lacking.outcomes.empty()) return;
  findings.push_back({Severity::error,
                      fmt::format("{} lacks plain PTX, so no later GPU generation can run it.", file_name_of(code)),
                      {},
                      {"add -gencode=arch=compute_NN,code=compute_NN for its highest architecture, with no suffix"}});
  add_outcomes(code, lacking, Verdict::fail, findings.back());
}

}  // namespace

bool has_plain_ptx(const Container& container) {
  return std::any_of(container.images.begin(), container.images.end(),
                     [](const Image& image) { return image.name.is_plain_ptx(); });
}

std::string failure_headline(const std::string& subject, const Gpu& gpu, int error) {
  return fmt::format("{} will not run on {}: {}.", subject, gpu.describe(),
                     error == no_error ? "it is built for another host CPU" : describe_error(error));
}

FileResult check_file(const DeviceCode& code, const std::vector<Gpu>& gpus, const CheckPolicy& policy) {
  FileResult result{code.binary().path, {}, {}};
  if (!code.has_kernels()) {
    result.findings.push_back(
        {Severity::error, fmt::format("{} has no device code with kernels.", result.path), {}, {}});
    return result;
  }
  for (const auto& gpu : gpus) {
    const auto judgement = judge(code, Machine::of(gpu, policy.jit));
    result.gpus.push_back({gpu, judgement.verdict, judgement.error, judgement.images});
    if (auto finding = explain(code, gpu, judgement, policy)) result.findings.push_back(std::move(*finding));
  }
  if (policy.require_ptx) check_trailing_ptx(code, result.findings);
  if (!policy.find_hollow) return result;
  for (const auto* container : code.binary().containers()) {
    for (const auto& kernel : find_hollow_kernels(code, *container, gpus)) {
      result.findings.push_back(describe_hollow_kernel(kernel, label_in_file(code, *container), Severity::warning));
      result.findings.back().fixes.clear();
    }
  }
  return result;
}

}  // namespace cuda_portable
