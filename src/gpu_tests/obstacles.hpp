// What may have made a program fail under the stand-in, and would not on the pretended GPU.
#pragma once

#include <span>

#include "gpu_tests/stand_in_findings.hpp"

namespace cuda_portable {

/// The first such thing among the events, as a sentence.
std::optional<std::string> find_obstacle_to_rehearsal(const Stage& stage, std::span<const AuditEvent> events);

}  // namespace cuda_portable
