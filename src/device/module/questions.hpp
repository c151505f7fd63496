// Asks the tool, which has the readers and the rules that the module cannot carry.
#pragma once

#include <span>
#include <string_view>

#include "device/audit_protocol.hpp"

namespace cuda_portable::audit {

/// The answer is the caller's to `unmap`. It is empty if the tool cannot be reached.
std::string_view ask_tool(Topic topic, std::span<const std::string_view> parts, int load = 0);

/// With `load` 0 the tool goes by the symbol alone.
KernelAnswer ask_for_kernel(int load, std::string_view symbol);

}  // namespace cuda_portable::audit
