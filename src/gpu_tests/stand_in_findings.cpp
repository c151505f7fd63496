#include "gpu_tests/stand_in_findings.hpp"

#include "compat/errors.hpp"
#include "findings/finding.hpp"
#include "gpu_tests/failed_launches.hpp"
#include "gpu_tests/launch_wording.hpp"
#include "planned/coverage.hpp"
#include "predict/hollow.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

void explain_refused_attributes(const Stage& stage, const AuditLog& log, bool has_failed,
                                std::vector<Finding>& findings) {
  const auto& gpu = stage.gpu;
  const auto refused_launches = log.names_of(audit::EventKind::launch_refused);
  Finding finding{.code = codes::request_refused,
                  .severity = has_failed ? Severity::warning : Severity::note,
                  .headline = has_failed ? fmt::format("the program asked for more than {} has.", gpu_phrase(gpu))
                                         : fmt::format("The program probed for more than {} has.", gpu_phrase(gpu)),
                  .gpu = gpu.name};
  std::set<std::string> seen;
  for (const auto& event : log.events) {
    const auto* piece = event.kind == audit::EventKind::code_refused ? stage.loaded.find(event.load) : nullptr;
    if (piece != nullptr) {
      add_once(finding.details, fmt::format("Refused with {}: code that holds {}.", describe_error(event.code),
                                            piece->code->binary().containers().front()->image_list()));
    }
    if (event.kind == audit::EventKind::memory_refused && seen.insert("an allocation").second) {
      finding.details.push_back(fmt::format("Refused with error {}: another {} of memory, where there is {} in all.",
                                            event.code, format_bytes(event.bytes),
                                            format_bytes(stage.pretence.memory)));
    }
    if (event.kind != audit::EventKind::attribute_refused || refused_launches.contains(event.name)) continue;
    if (!seen.insert(event.name).second || stage.subject.ignores(event.name)) continue;
    finding.details.push_back(
        fmt::format("Refused with error {}: {}.", event.code, describe_refusal(event, gpu, stage.pretence.gpu)));
    if (!event.name.empty()) finding.kernels.push_back(event.name);
    if (has_failed) finding.add_fix(remedy_for(event.refusal));
  }
  if (!finding.details.empty()) findings.push_back(std::move(finding));
}

Finding lacking_function_finding(const AuditEvent& event, const Gpu& gpu, const Version& cuda) {
  const auto since = cuda_version_of_number(event.code);
  const auto branch = branch_of_cuda(since);
  return {.code = codes::driver_lacks_call,
          .headline = fmt::format("{} came with CUDA {}; {} has CUDA {}.", event.name, since.text(), gpu.describe(),
                                  cuda.text()),
          .fixes = {fmt::format("do without it where the driver is older, or ask for driver {}",
                                branch ? branch->text() : "that has it")},
          .gpu = gpu.name};
}

void explain_lacking_functions(const AuditLog& log, bool has_failed, const Gpu& gpu, const Version& cuda,
                               std::vector<Finding>& findings) {
  std::set<std::string> seen;
  for (const auto& event : log.events) {
    const bool was_called = event.kind == audit::EventKind::function_refused;
    // Looking for a function is how a sound program learns whether it is there.
    const bool is_suspect = event.kind == audit::EventKind::function_withheld && has_failed;
    if ((!was_called && !is_suspect) || !seen.insert(event.name).second) continue;
    auto& finding = findings.emplace_back(lacking_function_finding(event, gpu, cuda));
    finding.severity = Severity::warning;
    finding.details = {
        was_called ? fmt::format("The program's call was refused with {}.", describe_error(call_requires_newer_driver))
                   : "The program looked for it, and got a null pointer."};
  }
}

/// The plan may say that this container is somebody else's, or is exempt.
bool is_exempt_container(const Subject& subject, const Container& given) {
  for (const auto& binary : subject.binaries()) {
    for (const auto& [container, origin] : binary.origins) {
      if (container->bytes.size() != given.bytes.size() || container->digest() != given.digest()) continue;
      return origin.owner == Owner::imported || origin.owner == Owner::vendor ||
             subject.excuse_of(binary, *container) == Excuse::ignored;
    }
  }
  return false;
}

std::optional<HollowKernel> find_hollow_launch(const Stage& stage, const AuditEvent& event) {
  const auto* piece = stage.loaded.find(event.load);
  if (piece == nullptr || piece->choice.fidelity == Fidelity::real_image) return std::nullopt;
  const auto* there = find_kernel_in(*piece->code, piece->choice.theirs, event.name);
  if (there != nullptr && there->body == KernelBody::real) return std::nullopt;
  Gpu bare;
  bare.sm = stage.gpu.sm;
  for (const auto* container : piece->code->binary().containers()) {
    if (container->images.size() < 2) continue;
    for (const auto& kernel : find_hollow_kernels(*piece->code, *container, {bare})) {
      const bool is_hollow_here = kernel.symbol == event.name && kernel.image_with_body && !kernel.users.gpus.empty();
      if (is_hollow_here && !is_exempt_container(stage.subject, *container)) return kernel;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Finding> judge_faults_as(const Stage& stage, const AuditLog& log) {
  const auto& gpu = stage.gpu;
  std::vector<Finding> findings;
  for (const auto* event : find_unmended(stage.subject, log, audit::EventKind::launch_refused)) {
    findings.push_back({.code = codes::launch_refused,
                        .headline = describe_refusal(*event, gpu, stage.pretence.gpu) + ".",
                        .details = {fmt::format("The launch was refused with {}.", describe_error(event->code))},
                        .fixes = {remedy_for(event->refusal)},
                        .gpu = gpu.name,
                        .kernels = {event->name}});
  }
  std::set<std::pair<int, std::string>> seen;
  for (const auto& event : log.events) {
    const bool is_unlinked = event.kind == audit::EventKind::function_unlinked;
    if ((!is_unlinked && event.kind != audit::EventKind::launched) || !seen.emplace(event.load, event.name).second)
      continue;
    if (is_unlinked) {
      auto& finding =
          findings.emplace_back(lacking_function_finding(event, gpu, stage.pretence.driver_cuda.value_or(Version())));
      finding.details = {
          "The program is linked to it, so there the loader ends the program before any fallback can run."};
      finding.add_fix("look it up with cuGetProcAddress, and do not link to it");
    } else if (const auto kernel = find_hollow_launch(stage, event); kernel && !stage.subject.ignores(event.name)) {
      findings.push_back(
          {.code = codes::hollow_launch,
           .headline = fmt::format("{} was launched, and is hollow on {}.", kernel_phrase(event.name), gpu_phrase(gpu)),
           .details = {fmt::format("It does no work in {}, and has a body in {}.", kernel->image.text(),
                                   kernel->image_with_body.value_or(ImageName()).text())},
           .fixes = {"give its __CUDA_ARCH__ guard a fallback, or have host code choose another kernel there; if it is "
                     "meant to do nothing, name it in IGNORE"},
           .gpu = gpu.name,
           .kernels = {event.name}});
    }
  }
  return findings;
}

std::vector<Finding> explain_refused_requests(const Stage& stage, const AuditLog& log, bool has_failed) {
  std::vector<Finding> findings;
  explain_refused_attributes(stage, log, has_failed, findings);
  if (const auto& cuda = stage.pretence.driver_cuda)
    explain_lacking_functions(log, has_failed, stage.gpu, *cuda, findings);
  return findings;
}

}  // namespace cuda_portable
