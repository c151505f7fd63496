#include "assess/contents.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "assess/file_wording.hpp"
#include "os/files.hpp"
#include "predict/scope.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

class ContentChecks {
 public:
  ContentChecks(const Examinee& examinee, const std::vector<Gpu>& gpus, const Policy& policy)
      : examinee_(examinee), code_(examinee.code), gpus_(gpus), policy_(policy) {}

  std::vector<Finding> run() && {
    check_size();
    if (!policy_.missing_ptx && !policy_.hollow) return std::move(findings_);
    for (const auto* container : code_.binary().containers()) {
      const auto source = examinee_.source_of(*container);
      if (source.is_exempt) continue;
      if (source.planned_images != nullptr) compare_images(*container, source.label, *source.planned_images);
      if (policy_.missing_ptx && !source.is_scoped) check_ptx(*container, source);
      if (policy_.hollow && !source.is_foreign) check_hollow(*container, source);
    }
    report_missing_ptx();
    report_off_plan();
    if (!examinee_.program.empty()) check_link_labels();
    report_hollow_kernels();
    return std::move(findings_);
  }

 private:
  void check_size() {
    constexpr std::uint64_t link_limit = std::uint64_t{1} << 31U;
    const auto bytes = code_.binary().device_code_bytes();
    if (bytes >= link_limit / 4 * 3 && policy_.tolerance != Tolerance::dependency) {
      findings_.push_back(
          {.code = codes::near_link_limit,
           .headline = fmt::format("{} holds {} of device code; near 2 GiB, links fail with relocation errors.",
                                   examinee_.name(), format_bytes(bytes)),
           .fixes = {"build for fewer GPUs, compress with -Xfatbin=-compress-all, or split the library"}});
    }
    if (policy_.max_size && bytes > *policy_.max_size) {
      findings_.push_back(
          {.code = codes::over_max_size,
           .headline = fmt::format("{} holds {} ({} bytes) of device code; MAX_SIZE is {}.", examinee_.name(),
                                   format_bytes(bytes), bytes, format_bytes(*policy_.max_size)),
           .fixes = {"declare fewer GPUs, compress with -Xfatbin=-compress-all, or raise MAX_SIZE"}});
    }
  }

  void check_ptx(const Container& container, const Source& source) {
    // A device link's PTX stays in its inputs.
    const auto& groups = code_.link_groups();
    const bool has_inputs =
        std::any_of(groups.begin(), groups.end(), [&](const LinkGroup& group) { return group.linked == &container; });
    if (has_inputs || has_plain_ptx(container) || !code_.is_needed(container)) return;
    if (container.role == ContainerRole::embedded && code_.has_registered_kernels()) return;
    if (const auto scope = find_scope(code_, container); scope && !scope->architectures.empty()) return;
    auto& [finding, lacking] = without_ptx_[source.is_foreign ? Severity::warning : *policy_.missing_ptx];
    lacking.push_back({&code_, {{}, &container}, source.label, {}});
    if (source.is_foreign || source.planned_images != nullptr) {
      finding.add_fix(source.fix);
    } else if (source.reader == Reader::builder) {
      finding.add_fix(
          "build its highest architecture as PTX too: -gencode=arch=compute_NN,code=compute_NN with no suffix, "
          "or in CMake 90 in place of 90-real");
    }
  }

  void report_missing_ptx() {
    for (auto& [severity, entry] : without_ptx_) {
      auto& finding = findings_.emplace_back(std::move(entry.first));
      finding.code = codes::no_plain_ptx;
      finding.severity = severity;
      finding.headline =
          fmt::format("{} has code without plain PTX, which no later GPU generation can run.", examinee_.name());
      add_outcomes(finding, entry.second, policy_);
    }
  }

  void check_hollow(const Container& container, const Source& source) {
    // In a build, the inputs of a device link stand for it.
    if (container.role == ContainerRole::linked && !examinee_.program.empty()) return;
    for (const auto& kernel : find_hollow_kernels(code_, container, gpus_)) {
      if (examinee_.ignores(kernel.symbol)) continue;
      auto& finding = hollow_.emplace_back(hollow_finding(kernel, source.label, *policy_.hollow));
      if (!examinee_.way_to_accept) continue;
      finding.add_fix(
          "have its source given a fallback for that __CUDA_ARCH__, or drop those GPUs; or, if host code never "
          "launches it "
          "there, " +
          examinee_.way_to_accept("<regex>"));
    }
  }

  /// Libraries that choose among kernels at run time have hundreds.
  void report_hollow_kernels() {
    constexpr std::size_t most_listed = 8;
    if (examinee_.way_to_accept && hollow_.size() > most_listed + 1) {
      Finding rest{
          codes::hollow_kernel,
          *policy_.hollow,
          fmt::format("{} has {} more cases of hollow kernels.", examinee_.name(), hollow_.size() - most_listed),
          {"`cuda-portable check --hollow` lists them all."},
          {"if host code never launches any such kernel there, " +
           examinee_.way_to_accept(codes::hollow_kernel->name)}};
      hollow_.resize(most_listed);
      hollow_.push_back(std::move(rest));
    }
    append(findings_, std::move(hollow_));
  }

  void compare_images(const Container& container, const std::string& label, const std::set<ImageName>& planned) {
    // Tile code has images of its own for the planned ones, and those of hidden code are not known.
    const auto is_beyond_plans = [](const Image& image) {
      return image.is_suffix_implied || image.name.kind == ImageKind::tile || image.name.kind == ImageKind::other;
    };
    if (std::any_of(container.images.begin(), container.images.end(), is_beyond_plans)) return;
    std::set<ImageName> held;
    for (const auto& image : container.images) {
      // Under device LTO an object holds LTO-IR in place of each cubin.
      held.insert(
          {image.name.kind == ImageKind::lto ? ImageKind::cubin : image.name.kind, image.name.sm, image.name.suffix});
    }
    std::vector<std::string> extra;
    std::vector<std::string> missing;
    for (const auto& name : held) {
      if (!planned.contains(name) && !examinee_.tolerated_images.contains(name)) extra.push_back(name.text());
    }
    // What a device link lacks shows as lost kernels. It may be a library's link, so only its extras are certain
    // faults.
    for (const auto& name : planned) {
      if (!held.contains(name) && container.role != ContainerRole::linked) missing.push_back(name.text());
    }
    if (!extra.empty()) {
      off_plan_.details.push_back(
          fmt::format("{} holds {}, which the plan did not ask for.", label, fmt::join(extra, ", ")));
    }
    if (!missing.empty()) off_plan_.details.push_back(fmt::format("{} lacks {}.", label, fmt::join(missing, ", ")));
  }

  void report_off_plan() {
    if (off_plan_.details.empty()) return;
    off_plan_.headline = fmt::format("{} does not hold the images that were planned.", examinee_.name());
    for (const std::string variable : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
      if (const auto value = environment_value(variable).value_or(""); !value.empty())
        off_plan_.add_fix(fmt::format("the suspect is {}='{}'; unset it and rebuild from clean", variable, value));
    }
    if (off_plan_.fixes.empty()) {
      off_plan_.add_fix(
          "look for architecture flags in add_definitions(), in a compiler launcher or wrapper, or in the "
          "environment that compiled these files, and rebuild from clean");
    }
    findings_.push_back(std::move(off_plan_));
  }

  /// nvlink takes an sm_90a object into a plain sm_90 image, which then claims to be portable.
  void check_link_labels() {
    const auto holds = [](const Container& container, const ImageName& name) {
      return std::any_of(container.images.begin(), container.images.end(),
                         [&](const Image& image) { return image.name == name; });
    };
    for (const auto& group : code_.link_groups()) {
      for (const auto* input : group.inputs) {
        for (const auto& image : input->images) {
          const ImageName plain{ImageKind::cubin, image.name.sm, Suffix::none};
          if (image.name.kind != ImageKind::cubin || image.name.suffix != Suffix::specific) continue;
          if (!holds(*group.linked, plain) || holds(*group.linked, image.name) || holds(*input, plain)) continue;
          findings_.push_back(
              {.code = codes::mislabelled_link,
               .headline =
                   fmt::format("{} code was device-linked into an image labelled {}.", image.name.text(), plain.text()),
               .details = {fmt::format("It comes from {}.", examinee_.source_of(*input).label)},
               .fixes = {"name that file in cuda_target_architectures(<target> SOURCES ... ARCHITECTURES ...), "
                         "which keeps it out of the device link"}});
        }
      }
    }
  }

  const Examinee& examinee_;
  const DeviceCode& code_;
  const std::vector<Gpu>& gpus_;
  const Policy& policy_;
  std::map<Severity, std::pair<Finding, std::vector<LabelledOutcome>>, std::greater<>> without_ptx_;
  Finding off_plan_{codes::off_plan};
  std::vector<Finding> hollow_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> assess_contents(const Examinee& examinee, const std::vector<Gpu>& gpus, const Policy& policy) {
  return ContentChecks(examinee, gpus, policy).run();
}

}  // namespace cuda_portable
