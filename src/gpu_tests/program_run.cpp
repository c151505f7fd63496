#include "gpu_tests/program_run.hpp"

#include <algorithm>

#include "compat/errors.hpp"
#include "device/driver_log.hpp"
#include "device/environment.hpp"
#include "findings/finding.hpp"
#include "gpu_tests/failed_launches.hpp"
#include "os/demangle.hpp"
#include "os/progress.hpp"
#include "support/error.hpp"

namespace cuda_portable {
namespace {

using audit::EventKind;

/// A wrapper may clear the environment, or be an emulator, so that the module is only in the wrapper itself.
bool has_started_subject(const Subject& subject, const std::vector<std::string>& command, const AuditLog& log) {
  const auto programs = log.names_of(EventKind::program);
  for (const auto& traced : subject.binaries()) {
    const auto& binary = traced.code.binary();
    const auto is_it = [&](const std::string& word) {
      return is_same_file(find_program(word).value_or(word), binary.path);
    };
    if (binary.dynamic.interpreter.empty() || std::none_of(command.begin(), command.end(), is_it)) continue;
    return log.has(EventKind::driver_watched) || std::any_of(programs.begin(), programs.end(), is_it);
  }
  return true;
}

/// The shell only moves a descriptor: the command's words reach it as arguments, never as a script.
std::vector<std::string> with_output_on_standard_error(std::vector<std::string> command) {
  if (!find_program(command[0])) throw InputError("cannot run {}: no such program", command[0]);
  command.insert(command.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@" >&2)"});
  return command;
}

/// The loader gives up with this code, as it does where an audit module leaves a library too little room for its
/// thread-local data.
bool was_stopped_by_loader(const ProgramRun& run) {
  constexpr int loader_failure = 127;
  return run.result.exit_code == loader_failure && run.audit.has_unstarted_program() &&
         !run.audit.has(EventKind::function_unlinked);
}

}  // namespace

Finding note(Code code, std::string headline) { return {code, Severity::note, std::move(headline)}; }

ProgramRunner::ProgramRunner(const Subject& subject, const RunRequest& request)
    : subject_(subject), request_(request), driver_(Driver::open()), device_(choose_device()) {}

Device ProgramRunner::choose_device() const {
  auto devices = devices_to_test(driver_);
  if (allocated_gpu()) devices.resize(1);
  for (const auto& device : devices) {
    try {
      require_planned_machine(subject_, driver_, device);
      return device;
    } catch (const NoGpu&) {
      if (&device == &devices.back()) throw;
    }
  }
  return devices.back();
}

ProcessRequest ProgramRunner::base_process() const {
  ProcessRequest process;
  process.command = request_.command;
  if (request_.keeps_output_apart) process.command = with_output_on_standard_error(process.command);
  process.timeout_seconds = request_.timeout_seconds;
  process.on_start = [this](int group) { scratch_.watch_process_group(group); };
  const auto& all = driver_.devices();
  const auto index =
      std::find_if(all.begin(), all.end(), [&](const Device& each) { return each.handle == device_.handle; }) -
      all.begin();
  if (allocated_gpu() || index != 0) {
    process.environment["CUDA_VISIBLE_DEVICES"] = visible_devices_for(static_cast<std::size_t>(index));
  }
  return process;
}

ProgramRun ProgramRunner::run(const RunSetup& setup) const {
  auto process = base_process();
  process.environment.insert(setup.environment.begin(), setup.environment.end());
  LoaderAudit loader(scratch_.path());
  ProgramRun run;
  if (setup.answer) loader.choose_code();
  const bool is_plain = !setup.answer && !request_.jit;
  const bool is_watched = is_watching_allowed();
  if (is_watched) loader.watch_driver(setup.pretence);
  const auto log = scratch_.path() / "driver.log";
  process.environment["CUDA_LOG_FILE"] = log.string();
  const auto attempt = [&](bool with_module) {
    fs::remove(log);
    auto audited = process;
    if (with_module) audited.environment.merge(loader.prepare());
    Progress progress;
    if (!is_plain) audited.while_waiting = [&] { progress.show("Running, with JIT"); };
    std::optional<QuestionServer> server;
    if (setup.answer)
      server.emplace(folder(), [&](ProgramQuestion question) { return setup.answer(std::move(question), loader); });
    run.result = run_process(audited);
    server.reset();
    progress.clear();
    run.audit = with_module ? loader.read_log() : AuditLog();
  };
  attempt(is_watched || !is_plain);
  if (was_stopped_by_loader(run)) attempt(false);
  run.has_started_subject = has_started_subject(subject_, process.command, run.audit);

  const auto program = fs::path(request_.command[0]).filename().string();
  run.findings = {{run.result.succeeded() ? codes::summary : codes::program_failed,
                   run.result.succeeded() ? Severity::note : Severity::error,
                   fmt::format("{} {} on {}.", program, run.result.describe(), device_.describe())}};
  const auto driver_log = read_text_file(log).value_or("");
  report_unloaded_kernels(driver_log, run);
  append(run.findings, judge_failed_launches(subject_, run.audit, find_logged_fault(driver_log)));
  if (!is_watched || !run.audit.has(EventKind::program)) {
    run.findings.push_back(note(
        codes::not_watched, fmt::format("Not watched: launches that fail without the program noticing. {}.",
                                        is_watched ? "Our audit module did not load" : "CUDA_PORTABLE_WATCH is off")));
  }
  return run;
}

void ProgramRunner::report_unloaded_kernels(const std::string& log, ProgramRun& run) const {
  for (const auto& [logged_name, error] : parse_driver_log(log)) {
    const auto kernel = subject_.complete_kernel_name(logged_name);
    if (subject_.ignores(kernel)) continue;
    run.findings.push_back(
        {codes::kernel_not_loaded,
         Severity::error,
         fmt::format("{} failed to load: {}.", kernel.empty() ? "a kernel" : "kernel " + short_kernel_name(kernel),
                     describe_error(error)),
         {run.result.succeeded() ? "The program exited 0 all the same; the driver's log shows the failure."
                                 : "The driver's log shows the failure."},
         {"give the kernel an image for this GPU, and call cudaGetLastError() after each launch"}});
    if (!kernel.empty()) run.findings.back().kernels = {kernel};
  }
  if (!driver_.has_log()) {
    run.findings.push_back(
        note(codes::not_watched,
             fmt::format("Not watched: a kernel that fails to load without the program noticing. This driver "
                         "(CUDA {}) keeps no log; that needs CUDA {}.",
                         driver_.cuda_version().text(), facts().feature_cuda.at("log").text())));
  }
}

void ProgramRunner::require_jit_evidence(ProgramRun& run) const {
  auto& findings = run.findings;
  if (has_errors(findings)) return;
  const auto libraries = run.audit.names_of(EventKind::library);
  const auto any_loaded = [&](const auto& matches) { return std::any_of(libraries.begin(), libraries.end(), matches); };
  if (libraries.empty() || !Driver::has_jit_library()) {
    findings.push_back(note(codes::not_watched, "Not watched: whether the program started the driver's JIT compiler."));
  } else if (!any_loaded([](const std::string& path) { return path.find(jit_library_name) != std::string::npos; })) {
    findings.push_back({codes::nothing_jitted,
                        Severity::error,
                        "nothing was JITted: the program never started the driver's JIT compiler.",
                        {},
                        {"give it ARGS or a COMMAND under which it launches kernels, or say NO_RUN"}});
  } else if (const auto& main = subject_.binaries().front().code.binary();
             !main.dynamic.soname.empty() &&
             !any_loaded([&](const std::string& path) { return is_same_file(path, main.path); })) {
    findings.push_back({codes::nothing_jitted,
                        Severity::error,
                        fmt::format("{} was not JITted: the command never loaded it.", subject_.name()),
                        {},
                        {"name a COMMAND that uses this library"}});
  }
}

}  // namespace cuda_portable
