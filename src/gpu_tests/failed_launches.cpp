#include "gpu_tests/failed_launches.hpp"

#include <algorithm>
#include <span>

#include "compat/errors.hpp"
#include "findings/finding.hpp"
#include "gpu_tests/launch_wording.hpp"

namespace cuda_portable {
namespace {

/// What the same process did after an event.
struct Aftermath {
  bool has_read_error = false;
  bool has_left_error = false;
  bool has_launched = false;
  /// It did not exit with 0, and whoever started it went on, as a death test does.
  bool is_failed_child = false;
};

Aftermath aftermath_of(const AuditLog& log, const AuditEvent& event) {
  using enum audit::EventKind;
  Aftermath after{.is_failed_child = event.process != log.events.front().process};
  for (const auto& later : std::span(&event + 1, log.events.data() + log.events.size())) {
    if (later.process != event.process) continue;
    after.has_read_error |= later.kind == error_read && later.thread == event.thread;
    after.has_left_error |= later.kind == error_unread && later.thread == event.thread;
    after.has_launched |= later.kind == launched;
    if (later.kind == exited && later.code == 0) after.is_failed_child = false;
  }
  return after;
}

Finding judge_failed_launch(const AuditLog& log, const AuditEvent& event) {
  const auto after = aftermath_of(log, event);
  const bool never_looked = after.has_left_error && !event.returns_error;
  // An empty grid is refused, but there was nothing for it to do.
  const bool is_unchecked = event.launch.blocks != 0 && !after.has_read_error && !after.is_failed_child &&
                            (never_looked || !after.has_launched);
  const char* verdict = "The program went on, and may have handled the error.";
  if (after.has_read_error) verdict = "The program took the error from cudaGetLastError().";
  if (event.launch.blocks == 0) verdict = "Its grid was empty.";
  if (is_unchecked) {
    verdict = never_looked ? "The program never took the error from cudaGetLastError()."
                           : "The program launched nothing in its place.";
  }
  return {.code = codes::launch_failed,
          .severity = is_unchecked ? Severity::error : Severity::warning,
          .headline = fmt::format("a launch of {} failed: {}.", kernel_phrase(event.name), describe_error(event.code)),
          .details = {fmt::format("It asked for {} threads in a block, and {} of shared memory.", event.launch.threads,
                                  shared_memory_phrase(event.kernel.static_shared + event.launch.dynamic_shared)),
                      verdict},
          .fixes = {"mend the launch, and call cudaGetLastError() after it; if it is meant to fail, name it in IGNORE"},
          .kernels = {event.name}};
}

Finding fault_finding(int error, Severity severity) {
  return {.code = codes::device_fault,
          .severity = severity,
          .headline = fmt::format("a kernel went wrong as it ran: {}.", describe_error(error)),
          .fixes = {"run the program under compute-sanitizer to find the place, and check what cudaDeviceSynchronize() "
                    "returns; if it is meant to fail, name the kernel in IGNORE"}};
}

}  // namespace

std::vector<const AuditEvent*> find_unmended(const Subject& subject, const AuditLog& log, audit::EventKind kind) {
  std::map<std::string_view, const AuditEvent*> by_kernel;
  for (const auto& event : log.events) {
    if (event.kind == kind) by_kernel.try_emplace(event.name, &event);
    if (event.kind == audit::EventKind::launched) by_kernel.erase(event.name);
  }
  std::vector<const AuditEvent*> events;
  for (const auto& [name, event] : by_kernel) {
    if (!subject.ignores(event->name)) events.push_back(event);
  }
  std::sort(events.begin(), events.end());
  return events;
}

std::vector<Finding> judge_failed_launches(const Subject& subject, const AuditLog& log, int logged_fault) {
  std::vector<Finding> findings;
  for (const auto* event : find_unmended(subject, log, audit::EventKind::launch_failed))
    findings.push_back(judge_failed_launch(log, *event));
  for (const auto& event : log.events) {
    if (event.kind != audit::EventKind::fault || subject.ignores(event.name)) continue;
    // After a fault nothing launches until the program has made a new context.
    const auto after = aftermath_of(log, event);
    auto finding =
        fault_finding(event.code, after.has_launched || after.is_failed_child ? Severity::warning : Severity::error);
    if (!event.name.empty()) {
      finding.details.push_back(fmt::format("The last launch before it was of {}.", kernel_phrase(event.name)));
      finding.kernels = {event.name};
    }
    findings.push_back(std::move(finding));
  }
  if (logged_fault != no_error && !log.has(audit::EventKind::fault)) {
    findings.push_back(fault_finding(logged_fault, Severity::error));
    findings.back().details.emplace_back("The driver's log shows the failure.");
  }
  return findings;
}

}  // namespace cuda_portable
