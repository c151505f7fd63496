#pragma once

#include "device/driver.hpp"
#include "planned/coverage.hpp"

namespace cuda_portable {

/// One visible GPU of each compute capability; the one that CTest allocated comes first.
std::vector<Device> devices_to_test(const Driver& driver);

/// Throws NoGpu if the plan never meant to serve this GPU and driver: that is no fault of the binary.
void require_planned_machine(const Subject& subject, const Driver& driver, const Device& device);

/// Whether the user's code can be JITted here. Code with no plain PTX is a finding; sound code whose PTX is
/// newer than this GPU or driver throws CannotTest with the remedy.
std::optional<Finding> check_jit_is_possible(const Subject& subject, const Driver& driver, const Device& device);

/// The user's code that this GPU would JIT although the plan promised it a cubin.
std::optional<Finding> find_hidden_jit(const Subject& subject, const Driver& driver, const Device& device);

/// Shows the driver only the PTX of the user's code, and all of a vendor's.
ImageFilter user_ptx_filter(const Subject& subject);

}  // namespace cuda_portable
