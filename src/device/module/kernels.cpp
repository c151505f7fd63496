#include "device/module/kernels.hpp"

#include <utility>

#include "device/module/handle_map.hpp"
#include "device/module/questions.hpp"
#include "device/module/real_driver.hpp"
#include "device/module/session.hpp"

namespace cuda_portable::audit {
namespace {

struct KernelEntry {
  KernelHandle handle;
  std::uint64_t generation;             ///< The entry is free unless this is the present one
  std::uint64_t period_of_last_launch;  ///< Each failure and each test starts a period
  std::optional<KnownKernel> kernel;
  std::optional<Launch> largest;
};

constexpr std::size_t entry_count = 1U << 15U;
std::array<KernelEntry, entry_count> kernel_entries;
std::size_t used_entries = 0;
std::uint64_t generation = 1;
std::uint64_t failure_count = 0;
const char* last_kernel = "";
HandleMap<int> loads_by_handle;

void clear_entries() {
  ++generation;
  used_entries = 0;
}

KernelEntry& entry_of(KernelHandle handle) {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  if (used_entries > entry_count / 2) clear_entries();
  for (auto index = reinterpret_cast<std::uintptr_t>(handle) * golden_ratio >> 40U;; ++index) {
    auto& entry = kernel_entries[index % entry_count];
    if (entry.generation != generation) {
      entry = {handle, generation, 0, {}, {}};
      ++used_entries;
    }
    if (entry.handle == handle) return entry;
  }
}

std::optional<KnownKernel> ask_about_kernel(KernelHandle handle) {
  const auto ptx = handle == nullptr ? std::nullopt : real_kernel_attribute(handle, KernelAttribute::ptx_version);
  if (!ptx) return std::nullopt;
  const auto attribute = [&](KernelAttribute which) { return real_kernel_attribute(handle, which).value_or(0); };
  KnownKernel kernel{.name = real_kernel_name(handle),
                     .needs = {.static_shared = attribute(KernelAttribute::static_shared)},
                     .real_registers = attribute(KernelAttribute::registers),
                     .cubin_sm = settings().gpu.sm,
                     .cluster_blocks = attribute(KernelAttribute::cluster_width) *
                                       attribute(KernelAttribute::cluster_height) *
                                       attribute(KernelAttribute::cluster_depth),
                     .is_held = settings().stands_in && *ptx <= settings().gpu.sm};
  kernel.is_rehearsed = kernel.is_held;
  const auto told = settings().stands_in ? ask_for_kernel(load_of(handle), kernel.name) : KernelAnswer();
  if (told.load == 0) return kernel;
  kernel.needs.registers = told.registers;
  kernel.needs.launch_bound = told.launch_bound;
  kernel.cubin_sm = told.cubin_sm;
  kernel.ptx_sm = told.ptx_sm;
  kernel.load = told.load;
  kernel.load_error = told.error;
  kernel.is_rehearsed = told.is_rehearsed;
  kernel.is_held = true;
  return kernel;
}

}  // namespace

int load_of(const void* handle) {
  const StateLock lock;
  return loads_by_handle.find(handle).value_or(0);
}

void set_load_of(const void* handle, int load) {
  const StateLock lock;
  loads_by_handle.set(handle, load);
}

KnownKernel known_kernel(KernelHandle handle) {
  {
    const StateLock lock;
    if (const auto& known = entry_of(handle).kernel) return *known;
  }
  const auto kernel = ask_about_kernel(handle);
  const StateLock lock;
  entry_of(handle).kernel = kernel;
  return kernel.value_or(KnownKernel());
}

bool is_new_launch(KernelHandle handle, const Launch& launch) {
  const StateLock lock;
  auto& entry = entry_of(handle);
  last_kernel = entry.kernel ? entry.kernel->name : "";
  const auto period = failure_count + settings().test_number;
  bool is_new = std::exchange(entry.period_of_last_launch, period) != period || !entry.largest;
  if (!entry.largest) entry.largest = launch;
  const auto raise = [&](auto Launch::*field) {
    if (launch.*field <= (*entry.largest).*field) return;
    (*entry.largest).*field = launch.*field;
    is_new = true;
  };
  raise(&Launch::threads);
  raise(&Launch::dynamic_shared);
  raise(&Launch::cluster_blocks);
  raise(&Launch::has_access_window);
  return is_new;
}

void count_failure() {
  const StateLock lock;
  ++failure_count;
}

void forget_kernels() {
  const StateLock lock;
  clear_entries();
  last_kernel = "";
}

const char* last_launched_kernel() {
  const StateLock lock;
  return last_kernel;
}

}  // namespace cuda_portable::audit
