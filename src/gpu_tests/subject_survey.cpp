#include "gpu_tests/subject_survey.hpp"

#include <algorithm>

#include "compat/errors.hpp"
#include "predict/vendor_kernels.hpp"
#include "stand_in/code_choice.hpp"

namespace cuda_portable {

bool has_vendor_code_for_that_gpu_alone(const Subject& subject, int sm, const Machine& real) {
  Machine pretended;
  pretended.sm = sm;
  for (const auto& binary : subject.binaries()) {
    const auto outcomes = predict(binary.code, real).outcomes;
    const auto cublas = find_static_cublas(binary.code, outcomes);
    for (const auto& outcome : outcomes) {
      const auto& container = *outcome.container;
      const bool is_vendors = cublas.contains(&container) || binary.origins.at(&container).owner == Owner::vendor;
      if (is_vendors && outcome.verdict == Verdict::fail && loads(judge_container(container, pretended).verdict))
        return true;
    }
  }
  return false;
}

bool has_ptx_that_reads_multiprocessor_id(const Subject& subject, int sm) {
  for (const auto& binary : subject.binaries()) {
    const auto images = binary.code.readable_images([&](const Container& container, const Image& image) {
      return image.name.kind == ImageKind::ptx && image.name.sm <= sm && subject.is_judged(binary, container);
    });
    if (std::any_of(images.begin(), images.end(),
                    [](const Image* ptx) { return reads_multiprocessor_id(ptx->unpack()); }))
      return true;
  }
  return false;
}

std::optional<Finding> find_driver_failure(const Subject& subject, const Gpu& gpu) {
  const auto machine = Machine::of(gpu);
  if (!machine.driver) return std::nullopt;
  for (const auto& traced : judge_subject(subject, machine)) {
    const int error = traced.outcome.error;
    if (error != insufficient_driver && error != no_device && error != unsupported_ptx_version &&
        error != invalid_image)
      continue;
    auto finding = failure_finding(subject.name(), gpu, traced.outcome);
    traced.add_to(finding);
    if (const auto remedy = remedy_outside_the_images(traced.outcome.cause(), Reader::builder))
      finding.add_fix(*remedy);
    if (subject.plan() && subject.plan()->warn_only) finding.severity = Severity::warning;
    return finding;
  }
  return std::nullopt;
}

}  // namespace cuda_portable
