#pragma once

#include <optional>
#include <string>

namespace cuda_portable {

/// Clears the variables that would let the user's shell change a verdict, and turns the JIT cache off.
/// Child processes inherit the result.
void reset_jit_environment(bool force_jit);

/// The index, among the visible GPUs, of the one that CTest's resource groups gave this test.
std::optional<std::size_t> allocated_gpu();
/// The value of CUDA_VISIBLE_DEVICES that shows that GPU alone.
std::string visible_devices_for(std::size_t index);

/// False where CUDA_PORTABLE_WATCH is off: the program then gets the driver's own functions.
bool is_watching_allowed();

/// `value`, and after it what the variable holds now.
std::string before_inherited(const std::string& value, const std::string& variable, char separator = ':');

/// Reads a variable as CMake reads a boolean.
bool environment_flag(const std::string& name);

}  // namespace cuda_portable
