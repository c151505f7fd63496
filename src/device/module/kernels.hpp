// What is known of the kernels that the program has used, by handle.
#pragma once

#include "device/audit_protocol.hpp"
#include "device/module/driver_api.hpp"

namespace cuda_portable::audit {

struct KnownKernel {
  const char* name = "";
  KernelNeeds needs;       ///< On the pretended GPU
  int real_registers = 0;  ///< The best guess where that GPU would JIT
  int cubin_sm = 0;
  int cluster_blocks = 0;  ///< Set on the kernel, not on a launch
  int ptx_sm = 0;
  int load = 0;
  int load_error = 0;  ///< On the pretended GPU
  bool is_rehearsed = false;
  /// The pretended GPU's limits apply. Code for a newer GPU that we did not see loaded chose its launch for that one.
  bool is_held = false;
};

/// Which of the tool's loads a module, a library or a kernel came from; 0 if none.
int load_of(const void* handle);
void set_load_of(const void* handle, int load);

KnownKernel known_kernel(KernelHandle handle);
/// Whether this launch tells the tool something new: the kernel's first or largest, or its first since a failure.
bool is_new_launch(KernelHandle handle, const Launch& launch);
void count_failure();
/// For when handles may be used again for other kernels.
void forget_kernels();
const char* last_launched_kernel();

}  // namespace cuda_portable::audit
