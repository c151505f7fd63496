#include "shipped/inventory.hpp"

#include <algorithm>

#include "predict/outcome.hpp"

namespace cuda_portable {
namespace {

void add_image(const Image& image, Inventory& inventory) {
  auto& totals = inventory.images[image.name];
  ++totals.count;
  totals.stored_bytes += image.stored_size();
  totals.unpacked_bytes += image.unpacked_size;
  totals.compression.insert(image.compression);
}

void sum_up_floors(const Build& newest, Inventory& inventory) {
  inventory.cubin_floor = runtime_floor(newest);
  for (const auto& [name, totals] : inventory.images) {
    if (name.kind == ImageKind::cubin) inventory.cubin_floor.raise_to(totals.floor);
    if (!name.is_jitted()) continue;
    if (!inventory.jit_floor) inventory.jit_floor.emplace();
    inventory.jit_floor->raise_to(totals.floor);
  }
}

/// The images that gave the limits gave their kernels' names too, and are not unpacked again.
KernelNames list_kernels(const DeviceCode& code, const KernelLimits& limits) {
  const auto others = code.readable_images(std::not_fn(has_kernel_limits));
  std::vector<KernelNames> found(others.size());
  code.read_in_parallel(others, [&](std::size_t index) { found[index] = read_kernel_symbols(*others[index]); });
  auto all = limits.symbols();
  for (auto& names : found) std::move(names.begin(), names.end(), std::back_inserter(all));
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

}  // namespace

Inventory take_inventory(const DeviceCode& code, bool with_kernels) {
  const auto& binary = code.binary();
  Inventory inventory;
  inventory.path = binary.path;
  inventory.format = binary.format;
  inventory.is_scanned = binary.is_scanned;
  inventory.may_hold_more = !binary.is_scanned && code.is_vendor_library();
  inventory.bytes = binary.device_code_bytes();
  for (const auto& object : binary.objects) {
    if (!object.cpu.empty()) inventory.cpus.insert(object.cpu);
    inventory.containers += object.containers.size();
    if (object.containers.empty()) continue;
    const auto& build = code.build(object);
    inventory.toolkit = std::max(inventory.toolkit, build.toolkit);
    std::set<Candidate> kinds;
    for (const auto& container : object.containers) {
      for (const auto& image : container.images) {
        add_image(image, inventory);
        if (const auto [kind, is_new] = kinds.insert(candidate_of(image)); is_new)
          inventory.images[image.name].floor.raise_to(driver_floor(build, *kind, image.name.sm));
      }
    }
  }
  sum_up_floors({inventory.toolkit, {}, binary.is_windows()}, inventory);
  if (!with_kernels) return inventory;
  inventory.kernel_limits.add(code);
  inventory.kernels = list_kernels(code, inventory.kernel_limits);
  return inventory;
}

}  // namespace cuda_portable
