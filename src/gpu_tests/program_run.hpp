#pragma once

#include "device/loader_audit.hpp"
#include "device/question_server.hpp"
#include "gpu_tests/run_test.hpp"
#include "gpu_tests/test_gpu.hpp"
#include "os/process.hpp"
#include "os/scratch.hpp"

namespace cuda_portable {

Finding note(Code code, std::string headline);

struct RunSetup {
  /// If set, it is asked about all code that the program loads, on another thread.
  std::function<std::string(ProgramQuestion, LoaderAudit&)> answer{};
  const Pretence* pretence = nullptr;
  std::map<std::string, std::string> environment{};
};

struct ProgramRun {
  ProcessResult result;
  AuditLog audit;
  /// What holds for every kind of run: the exit, kernels that did not load, failed launches and faults.
  std::vector<Finding> findings;
  /// The module was in the program that holds the subject's kernels, or the command names no such program.
  bool has_started_subject = true;
};

/// Runs the requested command on the GPU that the test is to use, as often as needed.
class ProgramRunner {
 public:
  ProgramRunner(const Subject& subject, const RunRequest& request);

  [[nodiscard]] const Subject& subject() const { return subject_; }
  [[nodiscard]] const RunRequest& request() const { return request_; }
  [[nodiscard]] const Driver& driver() const { return driver_; }
  [[nodiscard]] const Device& device() const { return device_; }

  [[nodiscard]] const fs::path& folder() const { return scratch_.path(); }

  [[nodiscard]] ProgramRun run(const RunSetup& setup) const;
  /// Adds a finding if a run without errors shows no sign of JIT.
  void require_jit_evidence(ProgramRun& run) const;

 private:
  /// The allocated GPU, or else the first that the plan serves.
  [[nodiscard]] Device choose_device() const;
  [[nodiscard]] ProcessRequest base_process() const;
  void report_unloaded_kernels(const std::string& log, ProgramRun& run) const;

  const Subject& subject_;
  const RunRequest& request_;
  Scratch scratch_;  ///< Before the driver, since it forks
  Driver driver_;
  Device device_;
};

}  // namespace cuda_portable
