// What a program did that the pretended GPU or driver would not allow.
#pragma once

#include "device/driver.hpp"
#include "device/loader_audit.hpp"
#include "findings/finding.hpp"
#include "planned/subject.hpp"
#include "stand_in/loaded_code.hpp"

namespace cuda_portable {

/// All that the events of a rehearsal are judged by.
struct Stage {
  const Subject& subject;
  const Device& device;
  const Gpu& gpu;
  const Pretence& pretence;
  const LoadedCode& loaded;
};

/// Refused launches, launches of hollow kernels, and linked functions that the driver lacks. These are errors, whatever
/// else went wrong.
std::vector<Finding> judge_faults_as(const Stage& stage, const AuditLog& log);

/// Refused attributes, code, memory and driver calls. They may be probes, so they only explain how the program ended.
std::vector<Finding> explain_refused_requests(const Stage& stage, const AuditLog& log, bool has_failed);

}  // namespace cuda_portable
