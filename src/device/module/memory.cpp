// Counts what this process allocates, and refuses what the pretended GPU could not hold.
#include "device/module/handle_map.hpp"
#include "device/module/real_driver.hpp"
#include "device/module/wrapper.hpp"

namespace cuda_portable::audit {
namespace {

struct Allocation {
  std::size_t bytes;
  int device;
  std::uint32_t resets;  ///< A reset of the device since then has freed it
};

struct DeviceMemory {
  std::size_t held;
  std::uint32_t resets;
};

constexpr int on_host = -1;
std::array<DeviceMemory, 64> device_memories;
HandleMap<Allocation> allocations;
HandleMap<int> pool_devices;

DeviceMemory& memory_of(int device) {
  return device_memories[static_cast<std::size_t>(device) % device_memories.size()];
}

/// The bytes are counted before the call, so that two threads cannot both take the last of them.
template <typename Submit>
int allocate(const Word* handle, std::size_t bytes, int device, const Submit& submit) {
  if (device == on_host) return submit();
  auto& memory = memory_of(device);
  bool fits = false;
  {
    const StateLock lock;
    fits = bytes <= settings().memory - memory.held;
    if (fits) memory.held += bytes;
  }
  const int result = fits ? submit() : out_of_memory;
  if (result == out_of_memory)
    log_event({.kind = fits ? EventKind::memory_failed : EventKind::memory_refused, .code = result, .bytes = bytes});
  const StateLock lock;
  if (fits && (result != 0 || !allocations.set(*handle, {bytes, device, memory.resets})))
    memory.held -= std::min(bytes, memory.held);
  return result;
}

int allocate_here(const Call& call, Word* address, std::size_t bytes, Word stream) {
  return allocate(address, bytes, current_device(), [&] { return call(address, bytes, stream); });
}

int allocate_rows(const Call& call, Word* address, Word pitch, std::size_t width, std::size_t height, Word element) {
  constexpr std::size_t usual_pitch = 512;
  return allocate(address, (width + usual_pitch - 1) / usual_pitch * usual_pitch * height, current_device(),
                  [&] { return call(address, pitch, width, height, element); });
}

int device_of(const MemoryProperties* properties) {
  constexpr int pinned_type = 1;
  const bool is_on_device =
      properties != nullptr && properties->type == pinned_type && properties->location == device_location;
  return is_on_device ? properties->device : on_host;
}

int create_pool(const Call& call, Word* pool, const MemoryProperties* properties) {
  const int result = call(pool, properties);
  const StateLock lock;
  if (result == 0) pool_devices.set(*pool, device_of(properties));
  return result;
}

int allocate_from_pool(const Call& call, Word* address, std::size_t bytes, Word pool, Word stream) {
  const auto device = [&] {
    const StateLock lock;
    return pool_devices.find(pool);
  }();
  return allocate(address, bytes, device.value_or(current_device()),
                  [&] { return call(address, bytes, pool, stream); });
}

int allocate_physical(const Call& call, Word* handle, std::size_t bytes, const MemoryProperties* properties,
                      Word flags) {
  return allocate(handle, bytes, device_of(properties), [&] { return call(handle, bytes, properties, flags); });
}

/// Forgotten before the call, after which another thread may be given the same address.
int free_memory(const Call& call, Word handle, Word stream) {
  {
    const StateLock lock;
    if (const auto freed = allocations.take(handle)) {
      auto& memory = memory_of(freed->device);
      if (freed->resets == memory.resets) memory.held -= std::min(freed->bytes, memory.held);
    }
  }
  return call(handle, stream);
}

int reset_device(const Call& call, int device) {
  const int result = call(device);
  const StateLock lock;
  if (result == 0) memory_of(device) = {0, memory_of(device).resets + 1};
  return result;
}

/// We do not know which allocations were that context's, and too low a count blames nobody.
int destroy_context(const Call& call, Word context) {
  auto& memory = memory_of(current_device());
  const int result = call(context);
  const StateLock lock;
  if (result == 0) memory = {0, memory.resets + 1};
  return result;
}

int get_total_memory(const Call& call, std::size_t* total, int device) {
  const int result = call(total, device);
  if (result == 0) *total = std::min<std::size_t>(*total, settings().memory);
  return result;
}

int get_memory(const Call& call, std::size_t* free, std::size_t* total) {
  const int result = call(free, total);
  if (result != 0) return result;
  const auto& memory = memory_of(current_device());
  const StateLock lock;
  if (free != nullptr) *free = std::min<std::size_t>(*free, settings().memory - memory.held);
  if (total != nullptr) *total = std::min<std::size_t>(*total, settings().memory);
  return 0;
}

}  // namespace

std::span<const Hook> memory_hooks() {
  constexpr auto allocates = Wrapper<allocate_here, slots_for_many_functions>::wrap;
  constexpr auto frees = Wrapper<free_memory, slots_for_many_functions>::wrap;
  static constexpr auto hooks = std::to_array<Hook>({
      {"cuDeviceTotalMem", Wrapper<get_total_memory>::wrap, 2},
      {"cuMemGetInfo", Wrapper<get_memory>::wrap, 2},
      {"cuMemAlloc", allocates, 2},
      {"cuMemAllocAsync", allocates},
      {"cuMemAllocPitch", Wrapper<allocate_rows>::wrap, 2},
      {"cuMemPoolCreate", Wrapper<create_pool>::wrap},
      {"cuMemAllocFromPoolAsync", Wrapper<allocate_from_pool>::wrap},
      {"cuMemCreate", Wrapper<allocate_physical>::wrap},
      {"cuMemFree", frees, 2},
      {"cuMemFreeAsync", frees},
      {"cuMemRelease", frees},
      {"cuDevicePrimaryCtxReset", Wrapper<reset_device>::wrap},
      {"cuCtxDestroy", Wrapper<destroy_context>::wrap},
  });
  return hooks;
}

}  // namespace cuda_portable::audit
