// Judges a pytest suite one test at a time, as its plugin asks.
#pragma once

#include "gpu_tests/stand_in_findings.hpp"

namespace cuda_portable {

struct TestPhase {
  int process = 0;
  std::string when;     ///< "setup", "call" or "teardown"
  std::string outcome;  ///< "passed", "failed" or "skipped"
  std::string test;
};

class SuiteJudge {
 public:
  explicit SuiteJudge(const Stage& stage) : stage_(stage) {}

  void take(std::vector<AuditEvent> events);
  /// The outcome that the test is to have, and on the next line why; empty to leave it as it is.
  std::string judge(const TestPhase& phase);

  /// The events that belong to no test.
  [[nodiscard]] AuditLog unclaimed() const;
  [[nodiscard]] const std::vector<Finding>& faults() const { return faults_; }
  [[nodiscard]] bool has_failed_test() const { return has_failed_test_; }
  /// The reason for each test that the stand-in could not carry.
  [[nodiscard]] const std::map<std::string, std::string>& skipped() const { return skipped_; }

 private:
  struct Worker {
    std::vector<AuditEvent> unclaimed;
    std::vector<AuditEvent> of_test;
    /// A fault ruins the context for every later test.
    std::optional<std::string> lasting_obstacle;
  };

  std::string judge_events(const TestPhase& phase, const AuditLog& log, Worker& worker);

  const Stage& stage_;
  std::map<int, Worker> workers_;
  std::vector<Finding> faults_;
  std::map<std::string, std::string> skipped_;
  bool has_failed_test_ = false;
};

}  // namespace cuda_portable
