#include "gpu_tests/rehearsal.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <climits>

#include "compat/errors.hpp"
#include "compat/gpu_limits.hpp"
#include "device/environment.hpp"
#include "findings/finding.hpp"
#include "gpu_tests/kernels_on_gpu.hpp"
#include "gpu_tests/launch_wording.hpp"
#include "gpu_tests/other_gpus.hpp"
#include "gpu_tests/rehearsed_code.hpp"
#include "gpu_tests/stand_in_findings.hpp"
#include "support/error.hpp"

namespace cuda_portable {
namespace {

/// What `asked` leaves open comes from the plan: of its GPUs that fit, the one with the oldest driver, then the
/// smallest.
Gpu complete_from_plan(const Gpu& asked, const Subject& subject) {
  auto declared = subject.plan() ? subject.plan()->declared_gpus() : std::vector<Gpu>();
  for (auto& gpu : declared) gpu.product = find_product(gpu.name).value_or(Gpu()).product;
  std::erase_if(declared, [&](const Gpu& gpu) {
    return gpu.sm != asked.sm || (!asked.product.empty() && gpu.product != asked.product);
  });
  const auto rank = [](const Gpu& gpu) {
    const int size = limits_of(gpu.sm, gpu.product).value_or(GpuLimits()).multiprocessors;
    return std::pair(Machine::of(gpu).driver.value_or(Version(INT_MAX, 0)), size == 0 ? INT_MAX : size);
  };
  const auto hardest = std::min_element(declared.begin(), declared.end(),
                                        [&](const Gpu& left, const Gpu& right) { return rank(left) < rank(right); });
  auto gpu = hardest == declared.end() ? asked : *hardest;
  if (asked.driver) {
    gpu.driver = asked.driver;
    gpu.forward_compat.reset();
  }
  if (gpu.gpu_class.empty() && gpu.product.empty()) gpu.name = dotted_capability(gpu.sm);
  // This machine's CPU stands in too.
  gpu.host_cpu.clear();
  return gpu;
}

std::optional<Version> cuda_of_driver(const Version& driver) {
  std::optional<Version> cuda;
  for (const auto& toolkit : facts().toolkits) {
    if (toolkit.driver.on_linux.major_number() <= driver.major_number()) cuda = toolkit.version;
  }
  return cuda;
}

/// One of the user's kernels failed to load here, and the pretended GPU has no image of it either.
bool has_used_absent_kernel(const ProgramRun& run, const Pretence& pretence) {
  return std::any_of(run.findings.begin(), run.findings.end(), [&](const Finding& finding) {
    if (finding.code != codes::kernel_not_loaded || finding.kernels.empty()) return false;
    const auto kernel = pretence.kernels.find(finding.kernels.front());
    return kernel != pretence.kernels.end() && kernel->second.cubin_sm == 0;
  });
}

class Rehearsal {
 public:
  Rehearsal(const ProgramRunner& runner, const Gpu& asked)
      : runner_(runner),
        gpu_(complete_from_plan(asked, runner.subject())),
        code_(choose_rehearsed_code(runner, gpu_.sm)) {}

  std::vector<Finding> run() {
    const auto limits = limits_of(gpu_.sm, gpu_.product);
    if (!limits || !is_watching_allowed()) {
      auto run = run_copies(nullptr);
      run.findings.push_back(note(codes::stand_in_limited, fmt::format("The program saw the real GPU, since {}.",
                                                                       limits ? "CUDA_PORTABLE_WATCH is off"
                                                                              : "we do not know that one's limits")));
      return finish(std::move(run), false);
    }
    Pretence pretence{
        *limits,
        fmt::format("NVIDIA {} (stand-in)", gpu_.product.empty() ? "GPU " + dotted_capability(gpu_.sm) : gpu_.product),
        find_kernels_on(runner_.subject(), gpu_.sm), choose_driver_cuda()};
    if (code_.reads_multiprocessor_id && std::exchange(pretence.gpu.multiprocessors, 0) != 0) {
      remarks_.push_back(note(codes::stand_in_limited,
                              "A kernel reads %smid, so the program saw the real number of multiprocessors."));
    }
    return stand_in(std::move(pretence));
  }

 private:
  /// Nothing where no driver is declared, or it has all that the real one has, or the program cannot start on it.
  std::optional<Version> choose_driver_cuda() {
    const auto machine = Machine::of(gpu_);
    if (!machine.driver) return std::nullopt;
    const auto& subject = runner_.subject();
    for (const auto& traced : judge_subject(subject, machine)) {
      const int error = traced.outcome.error;
      if (error != insufficient_driver && error != no_device && error != unsupported_ptx_version &&
          error != invalid_image)
        continue;
      auto& finding = remarks_.emplace_back(failure_finding(subject.name(), gpu_, traced.outcome));
      traced.add_to(finding);
      if (const auto remedy = remedy_outside_the_images(traced.outcome.cause(), Reader::builder))
        finding.add_fix(*remedy);
      if (subject.plan() && subject.plan()->warn_only) finding.severity = Severity::warning;
      if (error == insufficient_driver) return std::nullopt;
      break;
    }
    const auto cuda = cuda_of_driver(*machine.driver);
    return cuda && *cuda < runner_.driver().cuda_version() ? cuda : std::nullopt;
  }

  std::vector<Finding> stand_in(Pretence pretence) {
    using enum audit::EventKind;
    auto run = run_copies(&pretence);
    const auto faults = judge_launches_as(runner_, run.audit, gpu_, pretence.gpu);
    const auto requests = explain_refused_requests(runner_, run, gpu_, pretence);
    const bool is_unexplained = has_errors(run.findings) && faults.empty() && !has_used_absent_kernel(run, pretence);
    if (is_unexplained && run.audit.has(version_asked)) {
      append(remarks_, requests);
      remarks_.push_back(
          {codes::stand_in_limited,
           Severity::warning,
           "the program failed on the older driver, and ran again with all of the real one's functions.",
           {"It asks a static CUDA runtime for the driver's version, and that answer cannot be changed, so "
            "on the older driver it may avoid those calls."},
           {"link the shared CUDA runtime, whose answer is changed"}});
      pretence.driver_cuda.reset();
      return stand_in(std::move(pretence));
    }
    if (is_unexplained && !run.audit.has(function_refused)) {
      if (const auto shortfall = find_shortfall(runner_, run.audit, gpu_, pretence.gpu)) throw CannotTest(*shortfall);
      if (const auto obstacle = find_obstacle_to_pretence(run)) return fall_back(*obstacle, requests);
      if (code_.differing_image && !run.audit.has(attribute_refused)) {
        throw CannotTest(
            fmt::format("the program failed, but it ran {}, while {} would run {}. Add PTX {} where it is built",
                        fmt::join(code_.images, ", "), gpu_phrase(gpu_), *code_.differing_image, gpu_.sm));
      }
    }
    append(run.findings, faults);
    append(run.findings, requests);
    if (pretence.driver_cuda) {
      run.findings.push_back(note(codes::summary, fmt::format("Driver functions newer than CUDA {} were taken away.",
                                                              pretence.driver_cuda->text())));
    }
    if (!run.audit.has(driver_watched)) {
      run.findings.push_back(note(
          codes::not_watched, "Not watched: the program took none of the driver's functions that we stand in for."));
    }
    return finish(std::move(run), true);
  }

  /// Code that is told of the pretended GPU, and has to run its own images for the real one.
  [[nodiscard]] std::optional<std::string> find_obstacle_to_pretence(const ProgramRun& run) const {
    if (code_.has_static_vendor_code)
      return "an NVIDIA library is linked statically, and is told of the pretended GPU too";
    const auto& events = run.audit.events;
    if (run.lacks_image || run.audit.has(audit::EventKind::code_not_loaded))
      return "it compiles or chooses code at run time, and code for the pretended GPU does not load on this one";
    const auto foreign = std::find_if(events.begin(), events.end(), [](const AuditEvent& event) {
      return event.is_foreign && event.refusal == Refusal::none;
    });
    if (foreign == events.end()) return std::nullopt;
    return fmt::format("{} is in code that was not rehearsed, and ran its image for the real GPU",
                       kernel_phrase(foreign->name));
  }

  std::vector<Finding> fall_back(const std::string& obstacle, const std::vector<Finding>& requests) {
    auto run = run_copies(nullptr);
    if (has_errors(run.findings)) {
      throw CannotTest(
          fmt::format("the program failed as {}, which proves nothing: {}. It also failed when it saw the real GPU, "
                      "but then host code may "
                      "choose kernels that {} lacks. Dispatch on CUDA_PORTABLE_RUN_AS where it is set",
                      gpu_phrase(gpu_), obstacle, fmt::join(code_.images, ", ")));
    }
    run.findings.push_back(
        {codes::stand_in_limited,
         Severity::warning,
         fmt::format("the program failed as {}, so it ran again and saw the real GPU.", gpu_phrase(gpu_)),
         {fmt::format("The failure may be the stand-in's: {}.", obstacle),
          "Only the device code was rehearsed; the host code's choices for that GPU were not."}});
    append(run.findings, requests);
    append(run.findings, hold_launches_against(runner_, run.audit, {gpu_}));
    return finish(std::move(run), false);
  }

  [[nodiscard]] ProgramRun run_copies(const Pretence* pretence) const {
    auto run = runner_.run({code_.visible, pretence, {{"CUDA_PORTABLE_RUN_AS", std::to_string(gpu_.sm)}}});
    const auto& events = run.audit.events;
    const bool was_in_copy = std::any_of(events.begin(), events.end(), [&](const AuditEvent& event) {
      return event.kind == audit::EventKind::redirected || run.copies.contains(event.name);
    });
    if (events.empty() || (run.names_a_copy && !was_in_copy)) {
      throw CannotTest(
          "our audit module did not load into the program, so nothing was rehearsed. It needs a program for this CPU "
          "that is linked dynamically against glibc, LD_AUDIT left in its environment, and a TMPDIR that allows "
          "execution");
    }
    if (!has_errors(run.findings)) runner_.require_copy(run);
    return run;
  }

  [[nodiscard]] std::vector<Finding> finish(ProgramRun run, bool has_stood_in) const {
    runner_.require_jit_evidence(run);
    // A program may rightly find that this GPU is not for it, or only describe it.
    for (auto& finding : run.findings) {
      if (finding.code == codes::nothing_jitted && has_stood_in && run.audit.has(audit::EventKind::driver_watched))
        finding.severity = Severity::warning;
    }
    std::vector<Finding> findings{
        note(codes::summary, fmt::format("{} {} in a temporary copy that holds only {}; CUDA_PORTABLE_RUN_AS={}.",
                                         has_stood_in ? "Stood in for" : "Rehearsed the device code of",
                                         gpu_phrase(gpu_), fmt::join(code_.images, ", "), gpu_.sm))};
    if (code_.differing_image) {
      findings.push_back(
          note(codes::stand_in_limited,
               fmt::format("That GPU would run {}, for which there is no PTX. Add PTX {} to rehearse it.",
                           *code_.differing_image, gpu_.sm)));
    }
    append(findings, std::move(run.findings));
    append(findings, remarks_);
    return findings;
  }

  const ProgramRunner& runner_;
  Gpu gpu_;
  RehearsedCode code_;
  std::vector<Finding> remarks_;
};

}  // namespace

std::vector<Finding> rehearse(const ProgramRunner& runner, const Gpu& gpu) { return Rehearsal(runner, gpu).run(); }

}  // namespace cuda_portable
