#include "gpu_tests/load_test.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <exception>

#include "compat/errors.hpp"
#include "device/environment.hpp"
#include "findings/finding.hpp"
#include "gpu_tests/test_gpu.hpp"
#include "os/progress.hpp"
#include "planned/plan_check.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

/// What the driver loads in one piece: a container, or all the inputs of a device link.
struct LoadUnit {
  const TracedBinary* binary = nullptr;
  const Container* container = nullptr;
  const LinkGroup* group = nullptr;
  std::vector<TracedOutcome> predictions;
};

std::vector<LoadUnit> find_load_units(const std::vector<TracedOutcome>& predictions) {
  std::vector<LoadUnit> units;
  for (const auto& prediction : predictions) {
    LoadUnit unit{prediction.binary, prediction.outcome.container, nullptr, {}};
    for (const auto& group : unit.binary->code.link_groups()) {
      if (std::find(group.inputs.begin(), group.inputs.end(), unit.container) == group.inputs.end()) continue;
      unit.group = &group;
      unit.container = group.linked;
      break;
    }
    // A static library's separable objects have met no device link yet; the driver links them all, as a consumer would.
    const bool is_loose_input = unit.container->role == ContainerRole::relocatable;
    const bool joins_last = !units.empty() && units.back().binary == unit.binary &&
                            (units.back().container == unit.container ||
                             (is_loose_input && units.back().container->role == ContainerRole::relocatable));
    if (!joins_last) units.push_back(unit);
    units.back().predictions.push_back(prediction);
  }
  return units;
}

std::vector<std::string> expected_kernels(const LoadUnit& unit) {
  const auto& code = unit.binary->code;
  std::set<std::string> names;
  for (const auto& prediction : unit.predictions) {
    const auto& outcome = prediction.outcome;
    if (loads(outcome.verdict)) {
      for (const auto& kernel : code.symbols(*outcome.image).kernels) names.insert(kernel.symbol);
    } else if (const auto& all = code.kernel_names(*outcome.container)) {
      names.insert(all->begin(), all->end());
    }
  }
  return {names.begin(), names.end()};
}

LoadRequest make_load_request(const LoadUnit& unit, const ImageFilter& visible) {
  const auto pack = [&](const Container& container) {
    return container.repack([&](const Image& image) { return !visible || visible(container, image); });
  };
  LoadRequest request{pack(*unit.container), {}, expected_kernels(unit)};
  if (unit.group != nullptr) {
    for (const auto* input : unit.group->inputs) request.link_inputs.push_back(pack(*input));
  } else if (unit.container->role == ContainerRole::relocatable) {
    request.container = unit.container->repack([](const Image&) { return false; });
    for (const auto* input : unit.binary->code.binary().containers()) {
      if (input->role == ContainerRole::relocatable) request.link_inputs.push_back(pack(*input));
    }
  }
  return request;
}

Gpu as_gpu(const Device& device) {
  Gpu gpu;
  gpu.name = device.name;
  gpu.sm = device.sm;
  return gpu;
}

class DeviceLoad {
 public:
  DeviceLoad(const Subject& subject, const Driver& driver, const Device& device, std::vector<Finding>& findings)
      : subject_(subject), driver_(driver), device_(device), findings_(findings) {}

  void run(JitMode mode, const ImageFilter& visible, bool is_jit_test) {
    auto machine = driver_.machine(device_, mode);
    auto predictions = judge_subject(subject_, machine, visible);
    if (report_obstacle(predictions)) return;
    // Somebody else's code need not have PTX for this GPU.
    std::erase_if(predictions,
                  [&](const TracedOutcome& each) { return is_jit_test && each.origin().owner == Owner::imported; });
    const auto units = find_load_units(predictions);
    if (units.empty())
      throw CannotTest(
          fmt::format("none of the code of {} is to be loaded on {}", subject_.name(), device_.describe()));
    const auto errors_before = findings_.size();
    driver_.use(device_);
    Progress progress;
    std::size_t kernels = 0;
    std::set<std::string> images;
    for (const auto& unit : units) {
      progress.show(
          fmt::format("{} {} of {}", is_jit_test ? "JITting" : "Loading", &unit - units.data() + 1, units.size()));
      const auto result = driver_.load(make_load_request(unit, visible));
      kernels += result.kernels;
      judge_result(unit, result);
      for (const auto& each : unit.predictions) {
        if (loads(each.outcome.verdict)) images.insert(each.outcome.image->name.text());
      }
      if (!is_jit_test && result.error == no_error) confirm_cubins_suffice(unit);
    }
    if (!visible) report_absent_kernels(units, machine);
    driver_.release(device_);
    if (findings_.size() != errors_before) return;
    findings_.push_back({codes::summary, Severity::note,
                         fmt::format("{}: {} loaded {} from {}.", subject_.name(), device_.describe(),
                                     count_of(kernels, "kernel"), fmt::join(images, ", "))});
  }

 private:
  /// The driver may well load such cubins; it is the program that would not start.
  bool report_obstacle(const std::vector<TracedOutcome>& predictions) {
    const auto stopped = std::find_if(predictions.begin(), predictions.end(), [](const TracedOutcome& each) {
      const auto error = each.outcome.error;
      return each.outcome.verdict == Verdict::fail &&
             (error == insufficient_driver || error == no_error || error == not_supported);
    });
    if (stopped == predictions.end()) return false;
    auto& finding = findings_.emplace_back(failure_finding(subject_.name(), as_gpu(device_), stopped->outcome));
    stopped->add_to(finding);
    if (const auto remedy = remedy_outside_the_images(stopped->outcome.cause())) finding.add_fix(*remedy);
    return true;
  }

  /// The host can launch these too, so the driver is asked for them. One that no image has has no name to ask by.
  void report_absent_kernels(const std::vector<LoadUnit>& units, const Machine& machine) {
    std::vector<Finding> all;
    for (const auto& binary : subject_.binaries()) {
      auto examinee = examinee_of(subject_, binary);
      examinee.machine = machine;
      const auto ignored = subject_.plan() ? policy_of(*subject_.plan()).ignored_warnings : std::set<Code>();
      append(all, assess_file(examinee, {as_gpu(device_)}, {.ignored_warnings = ignored}).findings);
    }
    for (auto& finding : all) {
      const bool is_missing = finding.code == codes::kernel_missing;
      if (!is_missing && finding.code != codes::kernel_never_built) continue;
      finding.severity = Severity::error;
      if (is_missing) ask_for(finding, units);
      findings_.push_back(std::move(finding));
    }
  }

  void ask_for(Finding& missing, const std::vector<LoadUnit>& units) const {
    const auto holds_it = [&](const TracedOutcome& each) {
      const auto& names = each.code->kernel_names(*each.outcome.container);
      return names && std::binary_search(names->begin(), names->end(), missing.kernels.front());
    };
    for (const auto& unit : units) {
      if (std::none_of(unit.predictions.begin(), unit.predictions.end(), holds_it)) continue;
      auto request = make_load_request(unit, {});
      request.kernels = {missing.kernels.front()};
      const int error = driver_.load(request).error;
      if (error == no_error) continue;
      missing.details.push_back(fmt::format("Asked for one of them, the driver gave {}.", describe_error(error)));
      return;
    }
  }

  void judge_result(const LoadUnit& unit, const LoadResult& result) {
    int predicted = no_error;
    bool is_known = true;
    for (const auto& each : unit.predictions) {
      if (predicted == no_error) predicted = each.outcome.error;
      if (each.outcome.verdict == Verdict::unknown) is_known = false;
    }
    if (result.error == link_failed && predicted == no_error && unit.container->role == ContainerRole::relocatable) {
      throw CannotTest("these separable objects need device code from outside; verify a program that links them");
    }
    if (result.error != no_error) {
      Finding finding{codes::load_failed, Severity::error,
                      fmt::format("{} does not load on {}: {}.", subject_.name(), device_.describe(),
                                  describe_error(result.error))};
      for (const auto& each : unit.predictions) {
        if (predicted == no_error || !loads(each.outcome.verdict)) each.add_to(finding);
      }
      if (!result.failed_kernels.empty())
        finding.details.push_back("Not loaded: " + describe_kernels(result.failed_kernels) + ".");
      if (const auto remedy = driver_remedy(result.error)) finding.add_fix(*remedy);
      findings_.push_back(std::move(finding));
    }
    // Running out of memory, or PTX that does not compile, is nothing that the rules could foresee.
    const std::set<int> foreseeable{no_error,    invalid_image,   no_binary_for_gpu, unsupported_ptx_version,
                                    link_failed, symbol_not_found};
    if (is_known && result.error != predicted && foreseeable.contains(result.error))
      report_disagreement(unit, predicted, result.error);
  }

  /// With the PTX taken away, no cache and no JIT can stand in for a cubin.
  void confirm_cubins_suffice(const LoadUnit& unit) {
    const bool should_use_cubins =
        std::all_of(unit.predictions.begin(), unit.predictions.end(),
                    [](const TracedOutcome& each) { return each.outcome.verdict == Verdict::cubin; });
    if (!should_use_cubins || !subject_.plan() || !subject_.plan()->promises_cubin(device_.sm)) return;
    const auto result = driver_.load(make_load_request(
        unit, [](const Container&, const Image& image) { return image.name.kind != ImageKind::ptx; }));
    if (result.error == no_error) return;
    findings_.push_back(
        {codes::would_jit,
         Severity::error,
         fmt::format("{} was promised a cubin, but JITs part of {}.", device_.describe(), subject_.name()),
         {unit.predictions.front().describe()},
         {}});
    report_disagreement(unit, no_error, result.error);
  }

  void report_disagreement(const LoadUnit& unit, int predicted, int actual) {
    const auto describe = [](int error) { return error == no_error ? "success" : describe_error(error); };
    findings_.push_back(
        {codes::prediction_wrong,
         Severity::error,
         "the driver disagrees with our prediction. This is a bug in CudaPortable.",
         {fmt::format("We predicted {}; {} with a CUDA {} driver gave {}.", describe(predicted), device_.describe(),
                      driver_.cuda_version().text(), describe(actual)),
          unit.predictions.front().describe()},
         {fmt::format("please send us this output, with that of `cuda-portable --version`, `nvidia-smi` and "
                      "`cuda-portable inspect --json {}`",
                      unit.binary->code.binary().path)}});
  }

  const Subject& subject_;
  const Driver& driver_;
  const Device& device_;
  std::vector<Finding>& findings_;
};

/// CUDA_FORCE_PTX_JIT would also take the cubins from code that the user's is device-linked with.
bool is_linked_with_foreign_code(const Subject& subject) {
  return std::any_of(subject.binaries().begin(), subject.binaries().end(), [](const TracedBinary& binary) {
    return std::any_of(binary.origins.begin(), binary.origins.end(), [](const auto& entry) {
      const auto owner = entry.second.owner;
      return entry.first->role == ContainerRole::relocatable && (owner == Owner::vendor || owner == Owner::imported);
    });
  });
}

}  // namespace

std::vector<Finding> test_load(const Subject& subject, bool force_jit) {
  const bool hides_cubins = force_jit && is_linked_with_foreign_code(subject);
  const bool sets_variable = force_jit && !hides_cubins;
  reset_jit_environment(sets_variable);
  const auto driver = Driver::open();
  if (!subject.has_kernels() && subject.plan()) throw CannotTest(subject.name() + " has no kernels");
  if (!subject.has_kernels())
    return {no_device_code_finding(subject.name(), subject.binaries().front().code.binary().path)};

  std::vector<Finding> findings;
  std::vector<Finding> skips;
  std::exception_ptr first_skip;
  for (const auto& device : devices_to_test(driver)) {
    try {
      require_planned_machine(subject, driver, device);
      // Code without PTX still goes to the driver, whose own refusal is the evidence.
      const auto fault =
          force_jit ? check_jit_is_possible(subject, driver, device) : find_hidden_jit(subject, driver, device);
      DeviceLoad(subject, driver, device, findings)
          .run(sets_variable ? JitMode::force : JitMode::automatic,
               hides_cubins ? user_ptx_filter(subject) : ImageFilter(), force_jit);
      if (fault) findings.push_back(*fault);
    } catch (const CannotTest& skip) {
      if (!first_skip) first_skip = std::current_exception();
      skips.push_back(
          {codes::not_tested, Severity::note, fmt::format("Not tested on {}: {}.", device.describe(), skip.what())});
    }
  }
  if (findings.empty()) std::rethrow_exception(first_skip);
  findings.insert(findings.end(), skips.begin(), skips.end());
  return findings;
}

}  // namespace cuda_portable
