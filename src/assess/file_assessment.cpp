#include "assess/file_assessment.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assess/contents.hpp"
#include "assess/file_wording.hpp"
#include "compat/errors.hpp"
#include "compat/products.hpp"
#include "findings/hazards.hpp"

namespace cuda_portable {
namespace {

Prediction predict_for(const Examinee& examinee, const Machine& machine, const Policy& policy) {
  auto premises = examinee.premises ? examinee.premises(machine) : Premises();
  premises.looks_inside = policy.reports_hazards;
  return predict(examinee.code, machine, premises);
}

std::vector<Finding> word_faults(const Examinee& examinee, const Gpu& gpu, const Prediction& prediction,
                                 const Policy& policy) {
  std::map<std::pair<Fault, Cause>, std::vector<const Outcome*>> alike;
  for (const auto& [fault, outcome] : assess(prediction, examinee.is_optional, policy)) {
    if (outcome == nullptr && !prediction.host_failure && !examinee.code.has_kernels()) continue;
    if (fault.lack == Lack::cubin && !examinee.code.has_kernels(*outcome->container)) continue;
    // One cause stops containers with an image for the GPU, and those without.
    const Fault kind{fault.lack == Lack::obstacle ? Lack::hole : fault.lack, fault.code, fault.severity};
    auto& outcomes = alike[{kind, outcome == nullptr ? Cause::none : outcome->cause()}];
    if (outcome != nullptr) outcomes.push_back(outcome);
  }
  std::vector<Finding> findings;
  for (const auto& [key, outcomes] : alike)
    findings.push_back(word_fault(key.first, outcomes, examinee, gpu, prediction, policy));
  return findings;
}

void check_jit_floor(const Examinee& examinee, const Gpu& gpu, std::vector<Finding>& findings) {
  Finding finding{
      .code = codes::ptx_too_new,
      .headline = fmt::format("REQUIRE_JIT is set, but {} cannot read the PTX of {}.", gpu.describe(), examinee.name()),
      .fixes = {"build that code with an older toolkit, or raise DRIVER"},
      .gpu = gpu.name,
      .gpu_words = gpu.describe()};
  const auto prediction = predict_for(examinee, Machine::of(gpu, JitMode::force), {.reports_hazards = false});
  for (const auto& outcome : prediction.outcomes) {
    if (outcome.counts() && outcome.error == unsupported_ptx_version)
      LabelledOutcome{&examinee.code, outcome, examinee.source_of(*outcome.container).label, prediction.machine}.add_to(
          finding);
  }
  if (!finding.details.empty()) findings.push_back(std::move(finding));
}

Finding compat_finding(const Gpu& gpu) {
  return {.code = codes::compat_unsupported,
          .headline = fmt::format(
              "{} cannot use cuda-compat: with it on the library path, programs stop with error 804.", gpu.describe()),
          .fixes = {"keep cuda-compat off the library path of those machines"},
          .gpu = gpu.name,
          .gpu_words = gpu.describe()};
}

std::vector<Hazard> without_ignored(std::vector<Hazard> hazards, const Examinee& examinee) {
  for (auto hazard = hazards.begin(); hazard != hazards.end();) {
    const bool is_gone = (std::erase_if(hazard->kernels, examinee.ignores) > 0 && hazard->kernels.empty()) ||
                         (!hazard->reason.name.empty() && examinee.ignores(hazard->reason.name));
    hazard = is_gone ? hazards.erase(hazard) : hazard + 1;
  }
  return hazards;
}

}  // namespace

std::vector<Gpu> known_gpus() {
  std::vector<Gpu> gpus;
  const auto& products = product_facts().products;
  for (const auto& architecture : facts().architectures) {
    const auto product =
        std::find_if(products.begin(), products.end(), [&](const Product& each) { return each.sm == architecture.sm; });
    if (product != products.end())
      gpus.push_back(parse_gpu(architecture.example.empty() ? product->name : architecture.example));
  }
  return gpus;
}

FileResult result_without_device_code(const std::string& path) {
  return {path, {}, {no_device_code_finding(path, path)}};
}

FileResult assess_file(const Examinee& examinee, const std::vector<Gpu>& named, const Policy& policy) {
  const auto& code = examinee.code;
  const bool has_kernels = code.has_kernels();
  FileResult result{code.binary().path, {}, {}, named.empty() && has_kernels};
  auto& findings = result.findings;
  // What stops host code on every machine shows with any GPU.
  const auto gpus = !named.empty() ? named : has_kernels ? known_gpus() : std::vector{known_gpus().back()};
  HazardFindings hazards(
      code, examinee.name(), [&](const Container& each) { return examinee.source_of(each).label; }, examinee.reader());
  bool runs_somewhere = false;
  for (const auto& gpu : gpus) {
    const auto prediction = predict_for(examinee, examinee.machine.value_or(Machine::of(gpu, policy.jit)), policy);
    if (policy.reports_hazards && (prediction.verdict != Verdict::fail || !has_kernels))
      hazards.add(gpu, prediction.machine, without_ignored(prediction.hazards, examinee));
    if (has_kernels) result.gpus.push_back({gpu, prediction.verdict, prediction.error, prediction.images, {}});
    if (result.lists_known_gpus) {
      result.gpus.back().driver_floor = driver_floor(code, prediction).version;
      const auto faults = assess(prediction, false, policy);
      runs_somewhere |= std::none_of(faults.begin(), faults.end(),
                                     [](const auto& each) { return each.first.severity == Severity::error; });
      continue;
    }
    append(findings, word_faults(examinee, gpu, prediction, policy));
    if (policy.requires_jit && gpu.driver) check_jit_floor(examinee, gpu, findings);
    // A build has said this while it was configured.
    if (has_kernels && gpu.forward_compat && gpu.gpu_class == "geforce" && examinee.program.empty())
      findings.push_back(compat_finding(gpu));
  }
  if (result.lists_known_gpus && !runs_somewhere)
    findings.push_back(
        {.code = codes::no_known_gpu, .headline = fmt::format("no known GPU runs all of {}.", examinee.name())});
  append(findings, hazards.findings());
  append(findings, assess_contents(examinee, gpus, policy));
  // An error is for what certainly fails, and cannot be exempted.
  std::erase_if(findings, [&](const Finding& each) {
    return each.severity != Severity::error && policy.ignored_warnings.contains(each.code);
  });
  for (auto& finding : findings) {
    finding.severity = std::min(finding.severity, policy.gravest);
    if (finding.file.empty()) finding.file = result.path;
  }
  return result;
}

}  // namespace cuda_portable
