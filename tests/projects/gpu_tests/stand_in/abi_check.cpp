// Compiles only if the audit module's declarations are those of cuda.h.
#include <cuda.h>

#include "compat/launch_rules.hpp"
#include "device/module/driver_api.hpp"

using namespace cuda_portable;
using namespace cuda_portable::audit;

#define SAME(ours, theirs) static_assert(static_cast<int>(ours) == static_cast<int>(theirs))

SAME(DeviceAttribute::registers_per_block, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK);
SAME(DeviceAttribute::multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
SAME(DeviceAttribute::threads_per_multiprocessor, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
SAME(DeviceAttribute::capability_major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
SAME(DeviceAttribute::capability_minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
SAME(DeviceAttribute::shared_per_multiprocessor, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
SAME(DeviceAttribute::shared_per_block_optin, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
SAME(DeviceAttribute::blocks_per_multiprocessor, CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR);
SAME(DeviceAttribute::compression, CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED);
SAME(DeviceAttribute::persisting_cache_bytes, CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE);
SAME(DeviceAttribute::access_window_bytes, CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE);
SAME(DeviceAttribute::reserved_shared, CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
SAME(DeviceAttribute::cluster_launch, CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH);
SAME(DeviceAttribute::memory_sync_domains, CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT);
SAME(DeviceAttribute::tensor_maps, CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED);
SAME(DeviceAttribute::unified_function_pointers, CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS);
SAME(DeviceAttribute::multicast, CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED);

SAME(KernelAttribute::largest_block, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
SAME(KernelAttribute::static_shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
SAME(KernelAttribute::registers, CU_FUNC_ATTRIBUTE_NUM_REGS);
SAME(KernelAttribute::ptx_version, CU_FUNC_ATTRIBUTE_PTX_VERSION);
SAME(KernelAttribute::binary_version, CU_FUNC_ATTRIBUTE_BINARY_VERSION);
SAME(KernelAttribute::dynamic_shared_limit, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
SAME(KernelAttribute::cluster_width, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH);
SAME(KernelAttribute::cluster_height, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT);
SAME(KernelAttribute::cluster_depth, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH);

SAME(LaunchAttributeId::ignored, CU_LAUNCH_ATTRIBUTE_IGNORE);
SAME(LaunchAttributeId::access_window, CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW);
SAME(LaunchAttributeId::cooperative, CU_LAUNCH_ATTRIBUTE_COOPERATIVE);
SAME(LaunchAttributeId::cluster, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
SAME(LaunchAttributeId::overlap_with_previous, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION);

SAME(invalid_value, CUDA_ERROR_INVALID_VALUE);
SAME(no_binary_for_gpu, CUDA_ERROR_NO_BINARY_FOR_GPU);
SAME(out_of_resources, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
SAME(cooperative_grid_too_large, CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
SAME(not_supported, CUDA_ERROR_NOT_SUPPORTED);
SAME(invalid_cluster, CUDA_ERROR_INVALID_CLUSTER_SIZE);
SAME(symbol_not_found, CUDA_ERROR_NOT_FOUND);
SAME(not_ready, CUDA_ERROR_NOT_READY);
SAME(kernel_node_type, CU_GRAPH_NODE_TYPE_KERNEL);
SAME(symbol_not_found_status, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);

SAME(out_of_memory, CUDA_ERROR_OUT_OF_MEMORY);
SAME(device_location, CU_MEM_LOCATION_TYPE_DEVICE);
SAME(multiprocessor_resource, CU_DEV_RESOURCE_TYPE_SM);
SAME(ptx_input, CU_JIT_INPUT_PTX);
SAME(fatbin_input, CU_JIT_INPUT_FATBINARY);
SAME(target_option, CU_JIT_TARGET);
SAME(target_from_context_option, CU_JIT_TARGET_FROM_CUCONTEXT);

SAME(sizeof(DeviceLaunch), sizeof(CUDA_LAUNCH_PARAMS));
SAME(offsetof(DeviceResource, multiprocessors), offsetof(CUdevResource, sm.smCount));
SAME(offsetof(MemoryProperties, device), offsetof(CUmemAllocationProp, location.id));
SAME(offsetof(MemoryProperties, device), offsetof(CUmemPoolProps, location.id));
SAME(sizeof(LaunchAttribute), sizeof(CUlaunchAttribute));
SAME(sizeof(LaunchConfig), sizeof(CUlaunchConfig));
SAME(sizeof(KernelNode), sizeof(CUDA_KERNEL_NODE_PARAMS));
SAME(offsetof(LaunchAttribute, value), offsetof(CUlaunchAttribute, value));
SAME(offsetof(LaunchAttributeValue, access_window.bytes),
     offsetof(CUlaunchAttributeValue, accessPolicyWindow.num_bytes));
SAME(offsetof(LaunchConfig, dynamic_shared), offsetof(CUlaunchConfig, sharedMemBytes));
SAME(offsetof(LaunchConfig, attribute_count), offsetof(CUlaunchConfig, numAttrs));
SAME(offsetof(KernelNode, dynamic_shared), offsetof(CUDA_KERNEL_NODE_PARAMS, sharedMemBytes));
SAME(offsetof(KernelNode, kernel), offsetof(CUDA_KERNEL_NODE_PARAMS, kern));
SAME(offsetof(GraphNode, kernel.kernel), offsetof(CUgraphNodeParams, kernel.kern));
