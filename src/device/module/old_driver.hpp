// Takes away the functions that the pretended driver lacks.
#pragma once

#include <string_view>

#include "device/audit_protocol.hpp"

namespace cuda_portable::audit {

struct FunctionName {
  std::string_view name;
  int revision = 1;
};

const LackingRow* find_lacking(FunctionName function);
/// For what cuGetProcAddress gives at this CUDA version.
const LackingRow* find_lacking_at(std::string_view name, int version);

/// A function that logs its name and gives error 36.
void* refusing_function(const LackingRow& row);
/// The loader ends a program whose linked function is missing: at the start, or else at the first call.
[[noreturn]] void stop_as_the_loader_would(const LackingRow& row);
void* stopping_function(const LackingRow& row);
/// Logs that the program looked for it, and gives null.
void* withhold_function(const LackingRow& row);
void* wrap_version_question(void* real);

}  // namespace cuda_portable::audit
