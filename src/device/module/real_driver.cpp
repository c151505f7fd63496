#include "device/module/real_driver.hpp"

#include "compat/errors.hpp"
#include "device/module/objects.hpp"

namespace cuda_portable::audit {
namespace {

struct DriverFunctions {
  void* function_attribute = nullptr;
  void* kernel_attribute = nullptr;
  void* function_name = nullptr;
  void* kernel_name = nullptr;
  void* current_device = nullptr;
  void* device_attribute = nullptr;
  void* occupancy = nullptr;
  void* kernel_node = nullptr;
  void* query_stream = nullptr;
  void* load_module = nullptr;
  void* load_library = nullptr;
  void* add_to_link = nullptr;
} driver;

template <typename... Args>
int ask(void* function, Args... args) {
  return function == nullptr ? not_supported : reinterpret_cast<int (*)(Args...)>(function)(args...);
}

}  // namespace

int current_device() {
  int device = 0;
  ask(driver.current_device, &device);
  return device;
}

void* real_load_module() { return driver.load_module; }
void* real_load_library() { return driver.load_library; }
void* real_add_to_link() { return driver.add_to_link; }

void use_driver(const link_map* library) {
  const ObjectFile file(library);
  driver = {file.function("cuFuncGetAttribute"),
            file.function("cuKernelGetAttribute"),
            file.function("cuFuncGetName"),
            file.function("cuKernelGetName"),
            file.function("cuCtxGetDevice"),
            file.function("cuDeviceGetAttribute"),
            file.function("cuOccupancyMaxActiveBlocksPerMultiprocessor"),
            file.function("cuGraphKernelNodeGetParams_v2"),
            file.function("cuStreamQuery"),
            file.function("cuModuleLoadData"),
            file.function("cuLibraryLoadData"),
            file.function("cuLinkAddData_v2")};
}

std::optional<int> real_kernel_attribute(KernelHandle handle, KernelAttribute attribute) {
  int value = 0;
  const bool is_known = ask(driver.function_attribute, &value, attribute, handle) == 0 ||
                        ask(driver.kernel_attribute, &value, attribute, handle, current_device()) == 0;
  return is_known ? std::optional(value) : std::nullopt;
}

const char* real_kernel_name(KernelHandle handle) {
  const char* name = nullptr;
  const bool is_known = ask(driver.function_name, &name, handle) == 0 || ask(driver.kernel_name, &name, handle) == 0;
  return is_known && name != nullptr ? name : "";
}

int real_multiprocessors() {
  int count = 0;
  ask(driver.device_attribute, &count, DeviceAttribute::multiprocessors, current_device());
  return count;
}

int real_resident_blocks(KernelHandle handle, int threads, std::size_t dynamic_shared) {
  int blocks = 0;
  ask(driver.occupancy, &blocks, handle, threads, dynamic_shared);
  return blocks;
}

std::optional<KernelNode> real_kernel_node(void* node) {
  KernelNode parameters{};
  return ask(driver.kernel_node, node, &parameters) == 0 ? std::optional(parameters) : std::nullopt;
}

int query_default_stream() { return ask(driver.query_stream, static_cast<void*>(nullptr)); }

}  // namespace cuda_portable::audit
