#include "gpu_tests/stand_in_findings.hpp"

#include "compat/errors.hpp"
#include "compat/gpu_limits.hpp"
#include "findings/finding.hpp"
#include "gpu_tests/failed_launches.hpp"
#include "gpu_tests/kernels_on_gpu.hpp"
#include "gpu_tests/launch_wording.hpp"

namespace cuda_portable {
namespace {

void explain_refused_attributes(const ProgramRunner& runner, const ProgramRun& run, const Gpu& gpu,
                                const GpuLimits& limits, std::vector<Finding>& findings) {
  const bool has_failed = has_errors(run.findings);
  const auto refused_launches = run.audit.names_of(audit::EventKind::launch_refused);
  Finding finding{.code = codes::request_refused,
                  .severity = has_failed ? Severity::warning : Severity::note,
                  .headline = has_failed ? fmt::format("the program asked for more than {} has.", gpu_phrase(gpu))
                                         : fmt::format("The program probed for more than {} has.", gpu_phrase(gpu)),
                  .gpu = gpu.name};
  std::set<std::string> seen;
  for (const auto& event : run.audit.events) {
    if (event.kind != audit::EventKind::attribute_refused || refused_launches.contains(event.name)) continue;
    if (!seen.insert(event.name).second || runner.subject().ignores(event.name)) continue;
    finding.details.push_back(
        fmt::format("Refused with error {}: {}.", event.code, describe_refusal(event, gpu, limits)));
    if (!event.name.empty()) finding.kernels.push_back(event.name);
    if (has_failed) finding.add_fix(remedy_for(event.refusal));
  }
  if (!finding.details.empty()) findings.push_back(std::move(finding));
}

void explain_lacking_functions(const ProgramRun& run, const Gpu& gpu, const Version& cuda,
                               std::vector<Finding>& findings) {
  std::set<std::string> seen;
  for (const auto& event : run.audit.events) {
    const bool was_called = event.kind == audit::EventKind::function_refused;
    // Looking for a function is how a sound program learns whether it is there.
    const bool is_suspect = event.kind == audit::EventKind::function_withheld && has_errors(run.findings);
    if ((!was_called && !is_suspect) || !seen.insert(event.name).second) continue;
    const auto since = cuda_version_of_number(event.code);
    const auto branch = branch_of_cuda(since);
    findings.push_back({.code = codes::driver_lacks_call,
                        .severity = Severity::warning,
                        .headline = fmt::format("{} came with CUDA {}; {} has CUDA {}.", event.name, since.text(),
                                                gpu.describe(), cuda.text()),
                        .details = {was_called ? fmt::format("The program's call was refused with {}.",
                                                             describe_error(call_requires_newer_driver))
                                               : "The program looked for it, and got a null pointer."},
                        .fixes = {fmt::format("do without it where the driver is older, or ask for driver {}",
                                              branch ? branch->text() : "that has it")},
                        .gpu = gpu.name});
  }
}

}  // namespace

std::vector<Finding> judge_launches_as(const ProgramRunner& runner, const AuditLog& log, const Gpu& gpu,
                                       const GpuLimits& limits) {
  std::vector<Finding> findings;
  for (const auto* event : find_unmended(runner.subject(), log, audit::EventKind::launch_refused)) {
    findings.push_back({.code = codes::launch_refused,
                        .headline = describe_refusal(*event, gpu, limits) + ".",
                        .details = {fmt::format("The launch was refused with {}.", describe_error(event->code))},
                        .fixes = {remedy_for(event->refusal)},
                        .gpu = gpu.name,
                        .kernels = {event->name}});
  }
  std::set<std::string> launched;
  for (const auto& event : log.events) {
    if (event.kind == audit::EventKind::launched && !event.is_foreign) launched.insert(event.name);
  }
  for (const auto& [symbol, kernel] : find_hollow_among(runner.subject(), gpu, launched)) {
    if (runner.subject().ignores(symbol)) continue;
    findings.push_back(
        {.code = codes::hollow_launch,
         .headline = fmt::format("{} was launched, and is hollow on {}.", kernel_phrase(symbol), gpu_phrase(gpu)),
         .details = {fmt::format("It does no work in {}, and has a body in {}.", kernel.image.text(),
                                 kernel.image_with_body.value_or(ImageName()).text())},
         .fixes = {"give its __CUDA_ARCH__ guard a fallback, or have host code choose another kernel there; if it is "
                   "meant to do nothing, name it in IGNORE"},
         .gpu = gpu.name,
         .kernels = {symbol}});
  }
  return findings;
}

std::vector<Finding> explain_refused_requests(const ProgramRunner& runner, const ProgramRun& run, const Gpu& gpu,
                                              const Pretence& pretence) {
  std::vector<Finding> findings;
  explain_refused_attributes(runner, run, gpu, pretence.gpu, findings);
  if (pretence.driver_cuda) explain_lacking_functions(run, gpu, *pretence.driver_cuda, findings);
  return findings;
}

std::optional<std::string> find_shortfall(const ProgramRunner& runner, const AuditLog& log, const Gpu& gpu,
                                          const GpuLimits& limits) {
  const auto here = limits_of(runner.device().sm);
  for (const auto& event : log.events) {
    const bool has_failed =
        event.kind == audit::EventKind::launch_failed || event.kind == audit::EventKind::attribute_failed;
    if (!has_failed || event.is_foreign) continue;
    const auto shared = event.kernel.static_shared + event.launch.dynamic_shared;
    std::string lack;
    if (here && shared > here->shared_per_block && shared <= limits.shared_per_block)
      lack = fmt::format("{} of shared memory", shared_memory_phrase(shared));
    if (event.code == out_of_resources && (gpu.sm != runner.device().sm || event.kernel.registers != 0))
      lack = fmt::format("the registers for {} threads", event.launch.threads);
    if (event.code == cooperative_grid_too_large && limits.multiprocessors > 0)
      lack = fmt::format("room for {} blocks at once", event.launch.blocks);
    if (!lack.empty()) {
      return fmt::format("{} needs {}, which {} may well have and this GPU, {}, has not", kernel_phrase(event.name),
                         lack, gpu_phrase(gpu), runner.device().describe());
    }
  }
  return std::nullopt;
}

}  // namespace cuda_portable
