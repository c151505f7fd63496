#include "gpu_tests/suite_judge.hpp"

#include <algorithm>
#include <utility>

#include "gpu_tests/launch_wording.hpp"
#include "gpu_tests/obstacles.hpp"

namespace cuda_portable {

void SuiteJudge::take(std::vector<AuditEvent> events) {
  for (auto& event : events) workers_[event.process].unclaimed.push_back(std::move(event));
}

std::string SuiteJudge::judge(const TestPhase& phase) {
  auto& worker = workers_[phase.process];
  const AuditLog log{std::exchange(worker.unclaimed, {})};
  if (phase.when == "setup") worker.of_test.clear();
  worker.of_test.insert(worker.of_test.end(), log.events.begin(), log.events.end());
  if (log.has(audit::EventKind::fault)) worker.lasting_obstacle = find_obstacle_to_rehearsal(stage_, worker.of_test);
  return phase.outcome == "skipped" ? "" : judge_events(phase, log, worker);
}

std::string SuiteJudge::judge_events(const TestPhase& phase, const AuditLog& log, Worker& worker) {
  std::string reasons;
  for (auto& fault : judge_faults_as(stage_, log)) {
    reasons += fault.headline + "\n";
    const bool is_new = std::none_of(faults_.begin(), faults_.end(),
                                     [&](const Finding& each) { return each.headline == fault.headline; });
    fault.details.push_back(fmt::format("The first test to do so was {}.", phase.test));
    if (is_new) faults_.push_back(std::move(fault));
  }
  if (reasons.empty() && phase.outcome == "passed") return "";
  if (reasons.empty()) {
    const auto obstacle =
        worker.lasting_obstacle ? worker.lasting_obstacle : find_obstacle_to_rehearsal(stage_, worker.of_test);
    if (obstacle) {
      skipped_[phase.test] = *obstacle;
      return fmt::format("skipped\nits failure as {} proves nothing: {}", gpu_phrase(stage_.gpu), *obstacle);
    }
  }
  has_failed_test_ = true;
  return reasons.empty() ? "" : "failed\n" + reasons;
}

AuditLog SuiteJudge::unclaimed() const {
  AuditLog log;
  for (const auto& [process, worker] : workers_)
    log.events.insert(log.events.end(), worker.unclaimed.begin(), worker.unclaimed.end());
  return log;
}

}  // namespace cuda_portable
