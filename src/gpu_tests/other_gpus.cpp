#include "gpu_tests/other_gpus.hpp"

#include "compat/gpu_limits.hpp"
#include "findings/finding.hpp"
#include "gpu_tests/kernels_on_gpu.hpp"
#include "gpu_tests/launch_wording.hpp"

namespace cuda_portable {
namespace {

/// Such a launch was most likely sized from the answer that this GPU gave, and would be sized anew on another.
bool takes_all_shared_memory(const AuditEvent& event, const Device& device) {
  constexpr int slack = 1024;
  const auto here = limits_of(device.sm);
  return here && event.kernel.static_shared + event.launch.dynamic_shared >= here->shared_per_block - slack;
}

std::vector<Finding> hold_against_gpu(const ProgramRunner& runner, const AuditLog& log, const Gpu& gpu) {
  const auto limits = limits_of(gpu.sm);
  if (!limits) {
    return {
        note(codes::not_watched, fmt::format("Not watched: the limits of {}, which we do not know.", gpu_phrase(gpu)))};
  }
  const auto launched = log.names_of(audit::EventKind::launched);
  const auto kernels = find_kernels_on(runner.subject(), gpu.sm, &launched);
  std::map<std::string, Finding> by_kernel;
  for (auto event : log.events) {
    const auto there = kernels.find(event.name);
    // Host code has to choose another kernel where this one has no image; `.fatbin` judges whether it may lack one.
    if (event.kind != audit::EventKind::launched || there == kernels.end() || there->second.cubin_sm == 0) continue;
    const bool is_sized_here = takes_all_shared_memory(event, runner.device());
    if (there->second.needs.registers != 0) event.kernel = there->second.needs;
    event.refusal = find_refusal(*limits, event.kernel, event.launch);
    if (event.refusal == Refusal::none || runner.subject().ignores(event.name)) continue;
    const bool is_doubtful = is_sized_here && event.refusal == Refusal::shared_memory;
    if (is_doubtful && by_kernel.contains(event.name)) continue;
    by_kernel[event.name] = {
        .code = codes::launch_over_limit,
        .severity = is_doubtful ? Severity::note : Severity::warning,
        .headline = fmt::format("{}{}.", is_doubtful ? "Probably sized for this GPU: " : "",
                                describe_refusal(event, gpu, *limits)),
        .details = {fmt::format(
            "The launch was seen on {}. Host code may launch otherwise on {}, which was not rehearsed.",
            runner.device().describe(), gpu_phrase(gpu))},
        .fixes = is_doubtful ? std::vector<std::string>() : std::vector{remedy_for(event.refusal)},
        .gpu = gpu.name,
        .kernels = {event.name}};
  }
  std::set<std::string> over_limit;
  for (const auto& [symbol, finding] : by_kernel) over_limit.insert(symbol);
  // The same goes for a kernel that is hollow there.
  const auto hollow = find_hollow_among(runner.subject(), gpu, over_limit);
  std::vector<Finding> findings;
  for (auto& [symbol, finding] : by_kernel) {
    if (!hollow.contains(symbol)) findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace

std::vector<Gpu> find_unrehearsed_gpus(const ProgramRunner& runner) {
  auto gpus = runner.request().other_gpus;
  const auto& plan = runner.subject().plan();
  if (!plan) return gpus;
  for (const auto& gpu : plan->declared_gpus()) {
    const bool is_rehearsed =
        gpu.sm <= runner.device().sm && plan->images.contains({ImageKind::ptx, gpu.sm, Suffix::none});
    if (!is_rehearsed) gpus.push_back(gpu);
  }
  return gpus;
}

std::vector<Finding> hold_launches_against(const ProgramRunner& runner, const AuditLog& log,
                                           const std::vector<Gpu>& gpus) {
  std::vector<Finding> findings;
  if (!log.has(audit::EventKind::launched)) return findings;
  std::set<int> judged{runner.device().sm};
  for (const auto& gpu : gpus) {
    if (judged.insert(gpu.sm).second) append(findings, hold_against_gpu(runner, log, gpu));
  }
  return findings;
}

}  // namespace cuda_portable
