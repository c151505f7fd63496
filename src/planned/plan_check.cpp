#include "planned/plan_check.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "compat/libraries.hpp"
#include "os/files.hpp"
#include "planned/coverage.hpp"
#include "support/error.hpp"

namespace cuda_portable {
namespace {

std::vector<Import> read_imports_of_objects(const Plan& plan) {
  std::vector<Import> imports;
  for (const auto& part : plan.parts) {
    for (const auto& file : part.files) {
      const bool is_own_object = part.owner != Owner::imported && !part.is_shared && !file.ends_with(".a");
      if (!is_own_object || !may_hold_containers(file)) continue;
      for (auto& each : read_imports(read_binary(file))) imports.push_back(std::move(each));
    }
  }
  return imports;
}

bool is_own_device_link(const TracedBinary& binary, const Container& container) {
  const auto& groups = binary.code.link_groups();
  const auto group =
      std::find_if(groups.begin(), groups.end(), [&](const LinkGroup& each) { return each.linked == &container; });
  return group != groups.end() && std::any_of(group->inputs.begin(), group->inputs.end(), [&](const Container* input) {
           return binary.origins.at(input).owner == Owner::target;
         });
}

Source trace_in_plan(const Subject& subject, const TracedBinary& binary, const Container& container) {
  const auto& origin = binary.origins.at(&container);
  const bool is_foreign = origin.owner == Owner::imported;
  Source source{.label = origin.label,
                .reader = is_foreign ? Reader::consumer : Reader::builder,
                .is_foreign = is_foreign,
                .is_scoped = origin.owner == Owner::scoped,
                .is_exempt = !subject.is_judged(binary, container) ||
                             (container.role == ContainerRole::linked && !is_own_device_link(binary, container))};
  if (!subject.plan()) return source;
  const auto& plan = *subject.plan();
  source.fix = coverage_fix(plan, origin);
  if (origin.owner == Owner::target && plan.is_planned) source.planned_images = &plan.images;
  if (origin.part != nullptr && origin.part->owner == Owner::scoped) source.planned_images = &origin.part->images;
  if (plan.is_wrapped) {
    const bool has_images = origin.part != nullptr && !origin.part->images.empty();
    source.planned_images = has_images && container.role != ContainerRole::linked ? &origin.part->images : nullptr;
  }
  return source;
}

/// A library of __device__ functions or variables, for others to link.
bool defines_device_symbols(const Subject& subject) {
  if (subject.binaries().empty()) return false;
  const auto& code = subject.binaries().front().code;
  const auto containers = code.binary().containers();
  return std::any_of(containers.begin(), containers.end(), [&](const Container* container) {
    const auto* image = container->smallest_image();
    return container->role == ContainerRole::relocatable && image != nullptr && !code.symbols(*image).defined.empty();
  });
}

class PlanCheck {
 public:
  PlanCheck(const Subject& subject, Severity gravest)
      : subject_(subject), plan_(*subject.plan()), policy_(policy_of(plan_)) {
    policy_.gravest = gravest;
  }

  std::vector<Finding> run() && {
    for (const auto& binary : subject_.binaries()) {
      add(examinee_of(subject_, binary), plan_.declared_gpus(), policy_);
      policy_.max_size.reset();
    }
    if (!plan_.files.empty()) check_loose_files();
    if (!subject_.binaries().empty()) check_libraries(subject_.binaries().front().code.binary().libraries);
    if (has_kernels_ || !plan_.files.empty() || plan_.may_lack_kernels || defines_device_symbols(subject_))
      return std::move(findings_);
    auto finding = no_device_code_finding(plan_.target, plan_.binary);
    finding.severity = policy_.gravest;
    finding.add_fix(
        "verify the target that holds the kernels; if they are in a static library, check that the link keeps them");
    return {finding};
  }

 private:
  void add(const Examinee& examinee, const std::vector<Gpu>& gpus, const Policy& policy) {
    has_kernels_ |= examinee.code.has_kernels();
    append(findings_, assess_file(examinee, gpus, policy).findings);
  }

  /// Code that the plan did not build need only load.
  void add_companion(const DeviceCode& code, const std::function<Source(const Container&)>& trace, Tolerance tolerance,
                     bool is_optional) {
    const auto excuse = [&](const Container& each) {
      return subject_.ignores(code, each, own_name(trace(each).label)) ? Excuse::ignored : Excuse::none;
    };
    const bool is_library = tolerance == Tolerance::dependency;
    auto gpus = plan_.declared_gpus();
    // The target itself answers for its host.
    for (auto& gpu : gpus) gpu.host_cpu.clear();
    add({code, plan_.target, is_optional, [&](const Machine&) { return Premises{.excuse = excuse}; }, trace}, gpus,
        {.tolerance = tolerance,
         .doubt = Severity::warning,
         .gravest = policy_.gravest,
         .jit_use = is_library && code.has_registered_kernels() ? policy_.jit_use : std::nullopt,
         .jit_is_planned = policy_.jit_is_planned,
         .requires_general_code = false,
         .reports_hazards = false,
         .ignored_warnings = policy_.ignored_warnings,
         .tells_each_container = !is_library});
  }

  /// They are judged together, since a program may hold one cubin for each GPU.
  void check_loose_files() {
    Binary all;
    all.path = plan_.files.front();
    for (const auto& path : plan_.files) {
      for (auto& object : read_binary(path).objects) {
        object.member = path;
        all.objects.push_back(std::move(object));
      }
    }
    const DeviceCode code(std::move(all));
    const auto trace = [&](const Container& each) {
      const auto& path = code.object_of(each).member;
      return Source{own_name(path), Reader::builder, path, "build that file for this GPU too"};
    };
    add_companion(code, trace, Tolerance::none, false);
  }

  void check_library(const std::string& path, bool is_direct) {
    const auto is_this_file = [&](const TracedBinary& each) { return is_same_file(each.code.binary().path, path); };
    if (subject_.ignores(own_name(path)) ||
        std::any_of(subject_.binaries().begin(), subject_.binaries().end(), is_this_file))
      return;
    const DeviceCode code(read_binary(path));
    Source source{path, Reader::consumer, path,
                  fmt::format("link a build of {} that serves these GPUs, or {}", own_name(path),
                              plan_.is_wrapped ? "drop them" : plan_.way_to_accept("<regex>"))};
    // Frameworks link NVIDIA's libraries that they call only on some GPUs, and keep code for newer ones.
    const bool is_certainly_used = code.is_vendor_library() ? is_direct : code.has_registered_kernels();
    add_companion(
        code, [&](const Container&) { return source; }, Tolerance::dependency, !is_certainly_used);
  }

  void check_libraries(const Dependencies& libraries) {
    for (const auto& path : libraries.found) {
      try {
        check_library(path, libraries.direct.contains(path));
      } catch (const InputError& error) {
        remark({codes::image_unreadable,
                Severity::warning,
                fmt::format("{} loads a library that could not be judged.", plan_.target),
                {error.what()}});
      }
    }
    auto missing = libraries.missing;
    std::erase_if(missing, is_driver_library);
    if (missing.empty()) return;
    remark({codes::library_not_found, Severity::note,
            fmt::format("Not judged, since this machine lacks it: {}.", fmt::join(missing, ", "))});
  }

  void remark(Finding finding) {
    if (!policy_.ignored_warnings.contains(finding.code)) findings_.push_back(std::move(finding));
  }

  const Subject& subject_;
  const Plan& plan_;
  Policy policy_;
  bool has_kernels_ = false;
  std::vector<Finding> findings_;
};

}  // namespace

Examinee examinee_of(const Subject& subject, const TracedBinary& binary) {
  const auto& plan = subject.plan();
  const bool is_main = &binary == &subject.binaries().front();
  const bool judges_drivers =
      plan && std::any_of(plan->gpus.begin(), plan->gpus.end(), [](const PlannedGpu& each) { return each.gpu.driver; });
  const auto imports = is_main && judges_drivers ? read_imports_of_objects(*plan) : std::vector<Import>();
  Examinee examinee{binary.code, subject.name()};
  examinee.premises = [&subject, &binary, imports, is_main](const Machine& machine) {
    auto premises = premises_of(subject, binary, machine.sm);
    premises.object_imports = imports;
    if (is_main) premises.stub_driver = subject.stub_driver();
    return premises;
  };
  examinee.trace = [&subject, &binary](const Container& each) { return trace_in_plan(subject, binary, each); };
  examinee.ignores = [&subject](const std::string& name) { return subject.ignores(name); };
  if (!plan) return examinee;
  examinee.way_to_accept = [&plan](std::string_view pattern) { return plan->way_to_accept(pattern); };
  examinee.tolerated_images = plan->tolerated_images;
  return examinee;
}

Policy policy_of(const Plan& plan) {
  Policy policy{.doubt = Severity::warning,
                .jit_use = Severity::warning,
                .missing_ptx = plan.is_planned ? Severity::error : Severity::warning,
                .hollow = plan.hollow_is_error ? Severity::error : Severity::warning,
                .requires_jit = plan.require_jit,
                .requires_general_code = plan.requires_general_code,
                .max_size = plan.max_size,
                .tells_each_container = true};
  for (const auto& planned : plan.gpus) {
    if (!planned.expects_cubin) policy.jit_is_planned.insert(planned.gpu.sm);
  }
  for (const auto& each : all_codes()) {
    if (std::find(plan.ignore.begin(), plan.ignore.end(), each.name) != plan.ignore.end())
      policy.ignored_warnings.emplace(each);
  }
  return policy;
}

std::vector<Finding> check_against_plan(const Subject& subject, Severity gravest) {
  return PlanCheck(subject, gravest).run();
}

}  // namespace cuda_portable
