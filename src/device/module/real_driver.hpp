// The questions that the module itself asks the driver.
#pragma once

#include <link.h>

#include <optional>

#include "device/module/driver_api.hpp"

namespace cuda_portable::audit {

/// Null when the driver is unloaded.
void use_driver(const link_map* library);

std::optional<int> real_kernel_attribute(KernelHandle handle, KernelAttribute attribute);
/// Empty before CUDA 12.3. It lasts as long as the kernel's module.
const char* real_kernel_name(KernelHandle handle);
int real_multiprocessors();
int real_resident_blocks(KernelHandle handle, int threads, std::size_t dynamic_shared);
std::optional<KernelNode> real_kernel_node(void* node);
int current_device();
/// For the calls that take a file, when other code is loaded in its place.
void* real_load_module();
void* real_load_library();
void* real_add_to_link();
/// The state of the default stream, without waiting for it.
int query_default_stream();

}  // namespace cuda_portable::audit
