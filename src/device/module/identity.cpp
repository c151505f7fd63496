// Answers the program's questions as the pretended GPU would. No answer is larger than the real GPU's, since what the
// program makes of it has to run here.
#include <climits>

#include "device/module/kernels.hpp"
#include "device/module/real_driver.hpp"
#include "device/module/wrapper.hpp"

namespace cuda_portable::audit {
namespace {

int told_attribute(DeviceAttribute attribute, int real) {
  using enum DeviceAttribute;
  const auto& gpu = settings().gpu;
  switch (attribute) {
    case capability_major: return gpu.sm / 10;
    case capability_minor: return gpu.sm % 10;
    case reserved_shared: return gpu.reserved_shared;
    case multiprocessors: return gpu.multiprocessors > 0 ? std::min(real, gpu.multiprocessors) : real;
    case registers_per_block: return std::min(real, gpu.registers_per_block);
    case threads_per_multiprocessor: return std::min(real, gpu.threads_per_multiprocessor);
    case blocks_per_multiprocessor: return std::min(real, gpu.blocks_per_multiprocessor);
    case shared_per_multiprocessor: return std::min(real, gpu.shared_per_multiprocessor);
    case shared_per_block_optin: return std::min(real, gpu.shared_per_block);
    // These came with 8.0.
    case compression:
    case persisting_cache_bytes:
    case access_window_bytes: return gpu.has_access_windows ? real : 0;
    // These came with 9.0.
    case cluster_launch:
    case unified_function_pointers:
    case multicast: return gpu.has_clusters ? real : 0;
    case memory_sync_domains: return gpu.has_clusters ? real : 1;
    case tensor_maps: return gpu.has_tensor_maps ? real : 0;
    default: return real;
  }
}

int get_device_attribute(const Call& call, int* value, DeviceAttribute attribute, int device) {
  const int result = call(value, attribute, device);
  if (result == 0) *value = told_attribute(attribute, *value);
  return result;
}

int get_capability(const Call& call, int* major, int* minor, int device) {
  const int result = call(major, minor, device);
  if (result != 0) return result;
  *major = told_attribute(DeviceAttribute::capability_major, *major);
  *minor = told_attribute(DeviceAttribute::capability_minor, *minor);
  return 0;
}

int get_device_name(const Call& call, char* name, int length, int device) {
  const int result = call(name, length, device);
  if (result != 0 || length < 1) return result;
  const std::string_view told = text_at(settings().gpu_name);
  const auto kept = std::min(told.size(), static_cast<std::size_t>(length - 1));
  *std::copy_n(told.data(), kept, name) = '\0';
  return 0;
}

KernelNeeds needs_for_occupancy(const KnownKernel& kernel) {
  auto needs = kernel.needs;
  if (needs.registers == 0) needs.registers = kernel.real_registers;
  return needs;
}

int tell_kernel_attribute(int result, int* value, KernelAttribute attribute, KernelHandle handle) {
  if (result != 0) return result;
  const auto kernel = known_kernel(handle);
  if (kernel.load_error != 0) {
    log_event({.kind = EventKind::attribute_refused, .code = kernel.load_error, .refusal = Refusal::no_image},
              kernel.name);
    return kernel.load_error;
  }
  if (!kernel.is_held) return 0;
  if (attribute == KernelAttribute::binary_version) *value = kernel.cubin_sm;
  // CUB chooses its launches by this.
  if (attribute == KernelAttribute::ptx_version && kernel.ptx_sm != 0) *value = kernel.ptx_sm;
  if (attribute == KernelAttribute::registers) *value = needs_for_occupancy(kernel).registers;
  if (attribute == KernelAttribute::largest_block)
    *value = std::min(*value, largest_block(settings().gpu, kernel.needs));
  return 0;
}

int get_function_attribute(const Call& call, int* value, KernelAttribute attribute, KernelHandle handle) {
  return tell_kernel_attribute(call(value, attribute, handle), value, attribute, handle);
}

int get_kernel_attribute(const Call& call, int* value, KernelAttribute attribute, KernelHandle handle, int device) {
  return tell_kernel_attribute(call(value, attribute, handle, device), value, attribute, handle);
}

template <typename Submit>
int set_attribute(KernelHandle handle, KernelAttribute attribute, int value, const Submit& submit) {
  if (attribute >= KernelAttribute::cluster_width && attribute <= KernelAttribute::cluster_depth) forget_kernels();
  if (attribute != KernelAttribute::dynamic_shared_limit) return submit();
  const auto kernel = known_kernel(handle);
  if (!kernel.is_held) return submit();
  Event event{.launch = {.dynamic_shared = value}, .kernel = kernel.needs};
  event.refusal = find_refusal(settings().gpu, kernel.needs, event.launch);
  const bool is_refused = event.refusal != Refusal::none;
  event.kind = is_refused ? EventKind::attribute_refused : EventKind::attribute_failed;
  event.code = is_refused ? error_of(event.refusal) : submit();
  if (event.code != 0) log_event(event, kernel.name);
  return event.code;
}

int set_function_attribute(const Call& call, KernelHandle handle, KernelAttribute attribute, int value) {
  return set_attribute(handle, attribute, value, [&] { return call(handle, attribute, value); });
}

int set_kernel_attribute(const Call& call, KernelAttribute attribute, int value, KernelHandle handle, int device) {
  return set_attribute(handle, attribute, value, [&] { return call(attribute, value, handle, device); });
}

int told_resident_blocks(int real, KernelHandle handle, int threads, std::size_t dynamic_shared) {
  const auto kernel = known_kernel(handle);
  if (!kernel.is_held) return real;
  const auto shared = static_cast<std::int64_t>(std::min<std::size_t>(dynamic_shared, INT_MAX));
  return std::min(real, resident_blocks(settings().gpu, needs_for_occupancy(kernel), threads, shared));
}

int get_occupancy(const Call& call, int* blocks, KernelHandle handle, int threads, std::size_t shared, Word flags) {
  const int result = call(blocks, handle, threads, shared, flags);
  if (result == 0) *blocks = told_resident_blocks(*blocks, handle, threads, shared);
  return result;
}

int get_available_shared(const Call& call, std::size_t* bytes, KernelHandle handle, int blocks, int threads) {
  const int result = call(bytes, handle, blocks, threads);
  const auto kernel = known_kernel(handle);
  if (result == 0 && kernel.is_held)
    *bytes =
        std::min(*bytes, static_cast<std::size_t>(dynamic_shared_for_blocks(settings().gpu, kernel.needs, blocks)));
  return result;
}

/// The largest of the blocks that put the most threads on a multiprocessor.
int get_best_block(const Call& call, int* grid, int* block, KernelHandle handle, std::size_t (*shared_for)(int),
                   std::size_t shared, int limit, Word flags) {
  const int result = call(grid, block, handle, shared_for, shared, limit, flags);
  const auto kernel = known_kernel(handle);
  if (result != 0 || !kernel.is_held) return result;
  const int largest = std::min({limit > 0 ? limit : most_threads_in_block, largest_block(settings().gpu, kernel.needs),
                                real_kernel_attribute(handle, KernelAttribute::largest_block).value_or(0)});
  int best_blocks = 0;
  *block = 0;
  for (int threads = largest; threads > 0; threads = (threads - 1) / warp_threads * warp_threads) {
    const auto bytes = shared_for != nullptr ? shared_for(threads) : shared;
    const int blocks = told_resident_blocks(real_resident_blocks(handle, threads, bytes), handle, threads, bytes);
    if (blocks * threads <= best_blocks * *block) continue;
    best_blocks = blocks;
    *block = threads;
  }
  *grid = best_blocks * told_attribute(DeviceAttribute::multiprocessors, real_multiprocessors());
  return 0;
}

int get_cluster_occupancy(const Call& call, int* count, KernelHandle handle, const LaunchConfig* config) {
  const auto kernel = known_kernel(handle);
  if (settings().gpu.has_clusters || !kernel.is_held) return call(count, handle, config);
  log_event({.kind = EventKind::attribute_refused, .code = invalid_cluster, .refusal = Refusal::cluster}, kernel.name);
  return invalid_cluster;
}

int refuse_tensor_map(const Call& /*call*/) {
  log_event({EventKind::attribute_refused, not_supported});
  return not_supported;
}

void* wrap_tensor_map(Binding binding) {
  return settings().gpu.has_tensor_maps ? binding.real : Wrapper<refuse_tensor_map>::wrap(binding);
}

int get_resource(const Call& call, Word owner, DeviceResource* resource, int type) {
  const int result = call(owner, resource, type);
  if (result != 0 || type != multiprocessor_resource) return result;
  resource->multiprocessors = static_cast<unsigned>(
      told_attribute(DeviceAttribute::multiprocessors, static_cast<int>(resource->multiprocessors)));
  return 0;
}

int set_stream_attribute(const Call& call, Word stream, LaunchAttributeId id, const LaunchAttributeValue* value) {
  const bool sets_window =
      id == LaunchAttributeId::access_window && value != nullptr && value->access_window.bytes != 0;
  if (!sets_window || settings().gpu.has_access_windows) return call(stream, id, value);
  log_event({EventKind::attribute_refused, invalid_value, Refusal::access_window});
  return invalid_value;
}

}  // namespace

std::span<const Hook> identity_hooks() {
  static constexpr auto hooks = std::to_array<Hook>({
      {"cuDeviceGetAttribute", Wrapper<get_device_attribute>::wrap, 1},
      {"cuDeviceComputeCapability", Wrapper<get_capability>::wrap, 1},
      {"cuDeviceGetName", Wrapper<get_device_name>::wrap, 1},
      {"cuFuncGetAttribute", Wrapper<get_function_attribute>::wrap, 1},
      {"cuKernelGetAttribute", Wrapper<get_kernel_attribute>::wrap, 1},
      {"cuFuncSetAttribute", Wrapper<set_function_attribute>::wrap, 1},
      {"cuKernelSetAttribute", Wrapper<set_kernel_attribute>::wrap, 1},
      {"cuOccupancyMaxActiveBlocksPerMultiprocessor", Wrapper<get_occupancy>::wrap, 1},
      {"cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", Wrapper<get_occupancy>::wrap, 1},
      {"cuOccupancyAvailableDynamicSMemPerBlock", Wrapper<get_available_shared>::wrap, 1},
      {"cuOccupancyMaxPotentialBlockSize", Wrapper<get_best_block>::wrap, 1},
      {"cuOccupancyMaxPotentialBlockSizeWithFlags", Wrapper<get_best_block>::wrap, 1},
      {"cuOccupancyMaxActiveClusters", Wrapper<get_cluster_occupancy>::wrap, 1},
      {"cuOccupancyMaxPotentialClusterSize", Wrapper<get_cluster_occupancy>::wrap, 1},
      {"cuTensorMapEncodeTiled", wrap_tensor_map},
      {"cuTensorMapEncodeIm2col", wrap_tensor_map},
      {"cuTensorMapEncodeIm2colWide", wrap_tensor_map},
      {"cuDeviceGetDevResource", Wrapper<get_resource>::wrap},
      {"cuCtxGetDevResource", Wrapper<get_resource>::wrap},
      {"cuStreamGetDevResource", Wrapper<get_resource>::wrap},
      {"cuStreamSetAttribute", Wrapper<set_stream_attribute>::wrap},
  });
  return hooks;
}

}  // namespace cuda_portable::audit
