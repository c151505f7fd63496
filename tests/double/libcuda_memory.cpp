// The double's memory, which is only counted.
//   DOUBLE_FREE_GIB=80
#include <cstdint>

#include "libcuda.hpp"

namespace {

std::uint64_t next_address = 1U << 20U;

std::size_t free_bytes() { return static_cast<std::size_t>(setting("DOUBLE_FREE_GIB", 80)) << 30U; }

}  // namespace

extern "C" {

int cuDeviceTotalMem_v2(std::size_t* total, int /*device*/) { return *total = std::size_t{80} << 30U, 0; }
int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  return *free = free_bytes(), cuDeviceTotalMem_v2(total, 0);
}
int cuMemAlloc_v2(std::uint64_t* address, std::size_t bytes) {
  return bytes > free_bytes() ? 2 : (*address = next_address += 512, 0);
}
int cuMemAllocAsync(std::uint64_t* address, std::size_t bytes) { return cuMemAlloc_v2(address, bytes); }
int cuMemAllocFromPoolAsync(std::uint64_t* address, std::size_t bytes) { return cuMemAlloc_v2(address, bytes); }
int cuMemCreate(std::uint64_t* handle, std::size_t bytes) { return cuMemAlloc_v2(handle, bytes); }
int cuMemFree_v2() { return 0; }
int cuMemFreeAsync() { return 0; }
int cuMemRelease() { return 0; }
}
