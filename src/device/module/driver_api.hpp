// The part of cuda.h that the module needs, so that the tool builds without a toolkit.
// A test (abi_check.cpp) holds it against the real header.
#pragma once

#include <array>
#include <cstddef>

namespace cuda_portable::audit {

/// A CUfunction or a CUkernel. Runtime 12 launches the one, and runtime 13 the other.
using KernelHandle = void*;

enum class DeviceAttribute : int {
  registers_per_block = 12,
  multiprocessors = 16,
  threads_per_multiprocessor = 39,
  capability_major = 75,
  capability_minor = 76,
  shared_per_multiprocessor = 81,
  shared_per_block_optin = 97,
  blocks_per_multiprocessor = 106,
  compression = 107,
  persisting_cache_bytes = 108,
  access_window_bytes = 109,
  reserved_shared = 111,
  cluster_launch = 120,
  memory_sync_domains = 126,
  tensor_maps = 127,
  unified_function_pointers = 129,
  multicast = 132,
};

enum class KernelAttribute : int {
  largest_block = 0,
  static_shared = 1,
  registers = 4,
  ptx_version = 5,
  binary_version = 6,
  dynamic_shared_limit = 8,
  cluster_width = 11,
  cluster_height = 12,
  cluster_depth = 13,
};

enum class LaunchAttributeId : int {
  ignored = 0,
  access_window = 1,
  cooperative = 2,
  cluster = 4,
  overlap_with_previous = 6,
};

using Extent = std::array<unsigned, 3>;

union LaunchAttributeValue {
  std::array<char, 64> bytes;
  struct {
    void* start;
    std::size_t bytes;
  } access_window;
  int flag;
  Extent cluster;
};

struct LaunchAttribute {
  LaunchAttributeId id;
  LaunchAttributeValue value;
};

struct LaunchConfig {
  Extent grid;
  Extent block;
  unsigned dynamic_shared;
  void* stream;
  const LaunchAttribute* attributes;
  unsigned attribute_count;
};

struct KernelNode {
  KernelHandle function;
  Extent grid;
  Extent block;
  unsigned dynamic_shared;
  void** parameters;
  void** extra;
  KernelHandle kernel;  ///< From CUDA 12, and used only where `function` is null
  void* context;
};

struct GraphNode {
  int type;
  std::array<int, 3> reserved;
  KernelNode kernel;
};

struct DeviceLaunch {
  KernelHandle function;
  Extent grid;
  Extent block;
  unsigned dynamic_shared;
  void* stream;
  void** parameters;
};

struct DeviceResource {
  int type;
  std::array<char, 92> reserved;
  unsigned multiprocessors;
};

/// How the properties of both a pool and a physical allocation begin.
struct MemoryProperties {
  int type;
  int handle_types;
  int location;
  int device;
};

/// What a CUDA runtime gives the driver in place of a fatbin.
struct FatbinWrapper {
  unsigned magic;
  int version;
  const void* fatbin;
  const void* const* link_inputs;  ///< In version 2; a null pointer ends them
};

inline constexpr int out_of_memory = 2;
inline constexpr int device_location = 1;
inline constexpr int multiprocessor_resource = 1;
inline constexpr int ptx_input = 1;
inline constexpr int fatbin_input = 2;
inline constexpr int target_from_context_option = 8;
inline constexpr int target_option = 9;
inline constexpr int kernel_node_type = 0;
inline constexpr int symbol_not_found_status = 1;

}  // namespace cuda_portable::audit
