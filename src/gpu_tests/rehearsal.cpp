#include "gpu_tests/rehearsal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "compat/container_rules.hpp"
#include "compat/gpu_limits.hpp"
#include "device/environment.hpp"
#include "findings/finding.hpp"
#include "gpu_tests/launch_wording.hpp"
#include "gpu_tests/obstacles.hpp"
#include "gpu_tests/other_gpus.hpp"
#include "gpu_tests/subject_survey.hpp"
#include "gpu_tests/suite_judge.hpp"
#include "stand_in/product_size.hpp"
#include "stand_in/surroundings.hpp"
#include "support/text.hpp"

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
    const int size = size_of_product(gpu).multiprocessors;
    return std::pair(Machine::of(gpu).driver.value_or(Version(INT_MAX, 0)), size == 0 ? INT_MAX : size);
  };
  const auto hardest = std::min_element(declared.begin(), declared.end(),
                                        [&](const Gpu& left, const Gpu& right) { return rank(left) < rank(right); });
  auto gpu = hardest == declared.end() ? asked : *hardest;
  // The name may say more than the product does, such as its memory.
  if (!asked.product.empty()) gpu.name = asked.name;
  if (asked.driver) {
    gpu.driver = asked.driver;
    gpu.forward_compat.reset();
  }
  if (gpu.gpu_class.empty() && gpu.product.empty()) gpu.name = dotted_capability(gpu.sm);
  // This machine's CPU stands in too.
  gpu.host_cpu.clear();
  return gpu;
}

class Rehearsal {
 public:
  Rehearsal(const ProgramRunner& runner, const Gpu& asked)
      : runner_(runner),
        gpu_(complete_from_plan(asked, runner.subject())),
        driver_failure_(find_driver_failure(runner.subject(), gpu_)),
        cache_(cache_for_pair(gpu_.sm, runner.device().sm, runner.folder())),
        loaded_(pretended_machine(), runner.driver().machine(runner.device()), cache_) {}

  RehearsalResult run() {
    const auto limits = limits_of(gpu_.sm);
    has_bound_vendor_code_ =
        has_vendor_code_for_that_gpu_alone(runner_.subject(), gpu_.sm, runner_.driver().machine(runner_.device()));
    stands_in_ = limits && is_watching_allowed() && !has_bound_vendor_code_;
    if (stands_in_) {
      pretend(*limits);
    } else if (has_bound_vendor_code_) {
      remarks_.push_back({codes::stand_in_limited,
                          Severity::warning,
                          "the program saw the real GPU, since an NVIDIA library is linked statically.",
                          {"Told of the other GPU, the library would choose code that does not run here. So only the "
                           "device code was rehearsed, and the host code's choices were not."},
                          {"link the shared library, which goes on seeing the real GPU"}});
    } else {
      remarks_.push_back(note(codes::stand_in_limited,
                              fmt::format("The program saw the real GPU, since {}.",
                                          limits ? "CUDA_PORTABLE_WATCH is off" : "we do not know that one's limits")));
    }
    auto environment = compiler_variables(cache_);
    environment.merge(
        prepare_python(runner_.folder() / "python", stands_in_ ? gpu_.sm : runner_.device().sm, runner_.device().sm));
    environment["CUDA_PORTABLE_RUN_AS"] = std::to_string(gpu_.sm);
    auto run = runner_.run(
        {[this](ProgramQuestion question, LoaderAudit& loader) { return answer(std::move(question), loader); },
         stands_in_ ? &pretence_ : nullptr, environment});
    suite_.take({run.audit.events.begin() + static_cast<std::ptrdiff_t>(events_taken_), run.audit.events.end()});
    return judge(std::move(run));
  }

 private:
  /// Where the subject cannot start on the declared driver, that is said once and the rest is still tried.
  [[nodiscard]] Machine pretended_machine() const {
    auto gpu = gpu_;
    if (driver_failure_) gpu.driver.reset();
    return Machine::of(gpu);
  }

  void pretend(const GpuLimits& limits) {
    const auto size = size_of_product(gpu_);
    pretence_.gpu = limits;
    pretence_.gpu.multiprocessors = size.multiprocessors;
    pretence_.gpu_name =
        fmt::format("NVIDIA {} (stand-in)", gpu_.product.empty() ? "GPU " + dotted_capability(gpu_.sm) : gpu_.product);
    pretence_.memory = runner_.request().memory.value_or(size.memory);
    if (size.multiprocessors != 0 && has_ptx_that_reads_multiprocessor_id(runner_.subject(), gpu_.sm)) {
      pretence_.gpu.multiprocessors = 0;
      remarks_.push_back(note(codes::stand_in_limited,
                              "A kernel reads %smid, so the program saw the real number of multiprocessors."));
    }
    const auto driver = pretended_machine().driver;
    const auto cuda = driver ? cuda_of_driver(*driver) : std::nullopt;
    if (cuda && *cuda < runner_.driver().cuda_version()) pretence_.driver_cuda = cuda;
    if (cuda && refuses_newer_look_ups(driver->major_number())) pretence_.newest_look_up = cuda;
  }

  std::string answer(ProgramQuestion&& question, LoaderAudit& loader) {
    auto& [header, parts] = question;
    switch (header.topic) {
      case audit::Topic::code: {
        const int load = loaded_.add(std::move(parts));
        const auto& choice = loaded_.find(load)->choice;
        // A program that sees the real GPU may rightly load code for it.
        return pack_code_answer({load, stands_in_ ? choice.error : 0}, choice.parts);
      }
      case audit::Topic::kernel: return bytes_of_value(loaded_.describe_kernel(header.load, parts.at(0)));
      case audit::Topic::link_output: loaded_.remember_link_output(parts.at(0)); break;
      case audit::Topic::steered: was_steered_ = true; break;
      case audit::Topic::test_phase: {
        auto events = loader.read_new_events();
        events_taken_ += events.size();
        suite_.take(std::move(events));
        loader.start_test();
        return suite_.judge({header.process, parts.at(0), parts.at(1), parts.at(2)});
      }
    }
    return "";
  }

  RehearsalResult judge(ProgramRun run) {
    RehearsalResult result{gpu_};
    if (driver_failure_) result.findings.push_back(*driver_failure_);
    if (!run.audit.has(audit::EventKind::program) || (!run.has_started_subject && loaded_.pieces().empty())) {
      result.skip =
          "our audit module did not load into the program, so nothing was rehearsed. It needs a program for this CPU "
          "that is linked dynamically against glibc, LD_AUDIT left in its environment, and a TMPDIR that allows "
          "execution";
      return result;
    }
    for (const auto& event : run.audit.events) {
      if (event.kind == audit::EventKind::launched)
        (event.is_foreign || !stands_in_ ? result.not_rehearsed : result.rehearsed).insert(event.name);
    }
    // What the stand-in did to the tests that it could not carry is in the logs too.
    if (!suite_.skipped().empty()) {
      std::erase_if(run.findings, [](const Finding& each) {
        return each.code == codes::kernel_not_loaded || each.code == codes::launch_failed ||
               each.code == codes::device_fault;
      });
    }
    // NVIDIA's libraries load their own code past us, and NCCL asks for kernels only to learn which of them are there.
    std::erase_if(run.findings, [&](const Finding& each) {
      return each.code == codes::kernel_not_loaded && !each.kernels.empty() &&
             !loaded_.has_kernel_starting_with(each.kernels[0]);
    });
    const auto unclaimed = suite_.unclaimed();
    auto faults = suite_.faults();
    append(faults, judge_faults_as(stage_, unclaimed));
    const bool has_failed = has_errors(run.findings);
    if (has_failed && faults.empty() && !suite_.has_failed_test()) {
      const auto obstacle = has_bound_vendor_code_ ? "its host code saw the real GPU, and may have chosen kernels that "
                                                     "the other lacks. Dispatch on CUDA_PORTABLE_RUN_AS where it is set"
                                                   : find_obstacle_to_rehearsal(stage_, unclaimed.events);
      if (obstacle) {
        result.skip = fmt::format("the program failed as {}, which proves nothing: {}", gpu_phrase(gpu_), *obstacle);
        run.findings.clear();
      }
    }
    result.findings.insert(result.findings.begin(), summarise(result));
    append(result.findings, std::move(run.findings));
    append(result.findings, std::move(faults));
    append(result.findings, explain_refused_requests(stage_, run.audit, has_failed));
    if (has_bound_vendor_code_) append(result.findings, hold_launches_against(runner_, run.audit, {gpu_}));
    add_remarks(run.audit, has_failed);
    append(result.findings, std::move(remarks_));
    return result;
  }

  [[nodiscard]] Finding summarise(const RehearsalResult& result) const {
    auto summary = note(
        codes::summary,
        fmt::format("{} {}{}; CUDA_PORTABLE_RUN_AS={}.", stands_in_ ? "Stood in for" : "Rehearsed the device code of",
                    gpu_phrase(gpu_), pretence_.memory == 0 ? "" : " with " + format_bytes(pretence_.memory), gpu_.sm));
    if (stands_in_) {
      summary.details.push_back(fmt::format("{} ran as that GPU's code, and {} did not.",
                                            count_of(result.rehearsed.size(), "kernel"), result.not_rehearsed.size()));
    }
    if (pretence_.driver_cuda)
      summary.details.push_back(
          fmt::format("Driver functions newer than CUDA {} were taken away.", pretence_.driver_cuda->text()));
    return summary;
  }

  void add_remarks(const AuditLog& log, bool has_failed) {
    std::set<std::string> lacks;
    for (const auto& [code, choice] : loaded_.pieces()) {
      const bool is_lacking = choice.fidelity != Fidelity::rehearsed && choice.fidelity != Fidelity::refused;
      if (is_lacking) lacks.insert(fmt::format("Some code was not rehearsed, since {}.", choice.lack));
    }
    for (const auto& lack : lacks) remarks_.push_back(note(codes::stand_in_limited, lack));
    if (was_steered_) {
      remarks_.push_back(note(codes::stand_in_limited,
                              "PyTorch was steered away from memory-efficient attention, whose kernels "
                              "for that GPU are hollow in the cubins that run here."));
    }
    if (const auto& skipped = suite_.skipped(); !skipped.empty()) {
      const auto& [test, reason] = *skipped.begin();
      remarks_.push_back({codes::stand_in_limited,
                          Severity::warning,
                          fmt::format("the stand-in could not carry {}.", count_of(skipped.size(), "test")),
                          {fmt::format("{} was skipped: {}.", test, reason)}});
    }
    if (!log.has(audit::EventKind::driver_watched)) {
      remarks_.push_back(note(codes::not_watched,
                              "Not watched: the program took none of the driver's functions that we stand in for."));
    }
    // A program may rightly find that this GPU is not for it, or only describe it.
    if (loaded_.pieces().empty() && !has_failed) {
      const bool is_suspect = runner_.subject().has_kernels() && !log.has(audit::EventKind::driver_watched);
      remarks_.push_back({codes::nothing_jitted,
                          is_suspect ? Severity::error : Severity::warning,
                          "nothing was JITted: the program loaded no GPU code of its own.",
                          {},
                          {"give it ARGS or a COMMAND under which it launches kernels, or say NO_RUN"}});
    }
  }

  const ProgramRunner& runner_;
  Gpu gpu_;
  std::optional<Finding> driver_failure_;
  fs::path cache_;
  LoadedCode loaded_;
  Pretence pretence_;
  Stage stage_{runner_.subject(), runner_.device(), gpu_, pretence_, loaded_};
  SuiteJudge suite_{stage_};
  std::size_t events_taken_ = 0;
  bool stands_in_ = false;
  bool has_bound_vendor_code_ = false;
  bool was_steered_ = false;
  std::vector<Finding> remarks_;
};

}  // namespace

RehearsalResult rehearse(const ProgramRunner& runner, const Gpu& gpu) { return Rehearsal(runner, gpu).run(); }

}  // namespace cuda_portable
