// Every way to launch a kernel, held to the pretended GPU's limits and logged.
#include "device/module/handle_map.hpp"
#include "device/module/kernels.hpp"
#include "device/module/outcomes.hpp"
#include "device/module/real_driver.hpp"

namespace cuda_portable::audit {
namespace {

std::uint64_t volume_of(const Extent& extent) { return std::uint64_t{extent[0]} * extent[1] * extent[2]; }

Launch launch_of(const Extent& grid, const Extent& block, unsigned dynamic_shared) {
  return {volume_of(grid), static_cast<std::int64_t>(volume_of(block)), dynamic_shared};
}

void add_attribute(Launch& launch, LaunchAttributeId id, const LaunchAttributeValue& value) {
  if (id == LaunchAttributeId::cooperative) launch.is_cooperative = value.flag != 0;
  if (id == LaunchAttributeId::cluster) launch.cluster_blocks = static_cast<std::int64_t>(volume_of(value.cluster));
  if (id == LaunchAttributeId::access_window) launch.has_access_window = value.access_window.bytes != 0;
}

/// `submit` gets the kernel and makes the real call.
template <typename Submit>
int watch_launch(const Call& call, KernelHandle handle, Launch launch, bool returns_error, const Submit& submit) {
  before_launch();
  const auto kernel = known_kernel(handle);
  launch.cluster_blocks = std::max<std::int64_t>(launch.cluster_blocks, kernel.cluster_blocks);
  Event event{.kind = EventKind::launched,
              .launch = launch,
              .kernel = kernel.needs,
              .load = kernel.load,
              .is_foreign = settings().stands_in && !kernel.is_rehearsed,
              .returns_error = returns_error};
  if (kernel.is_held) event.refusal = find_refusal(settings().gpu, kernel.needs, launch);
  if (kernel.load_error != 0) event.refusal = Refusal::no_image;
  const bool is_refused = event.refusal != Refusal::none;
  event.code = is_refused ? error_of(event.refusal) : submit(kernel);
  if (kernel.load_error != 0) event.code = kernel.load_error;
  if (event.code == 0) {
    if (!is_new_launch(handle, launch)) return 0;
    note_successful_launch();
  } else if (is_device_fault(event.code)) {
    return watch_for_fault(event.code);
  } else {
    event.kind = is_refused ? EventKind::launch_refused : EventKind::launch_failed;
    count_failure();
    if (!is_refused) await_error_check(call);
  }
  log_event(event, kernel.name);
  return event.code;
}

int launch_kernel(const Call& call, KernelHandle handle, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,
                  unsigned y, unsigned z, unsigned shared, void* stream, void** parameters, void** extra) {
  const auto launch = launch_of({grid_x, grid_y, grid_z}, {x, y, z}, shared);
  return watch_launch(call, handle, launch, !call.is_for_runtime, [&](const KnownKernel&) {
    return call(handle, grid_x, grid_y, grid_z, x, y, z, shared, stream, parameters, extra);
  });
}

int launch_cooperative(const Call& call, KernelHandle handle, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                       unsigned x, unsigned y, unsigned z, unsigned shared, void* stream, void** parameters) {
  auto launch = launch_of({grid_x, grid_y, grid_z}, {x, y, z}, shared);
  launch.is_cooperative = true;
  return watch_launch(call, handle, launch, true, [&](const KnownKernel&) {
    return call(handle, grid_x, grid_y, grid_z, x, y, z, shared, stream, parameters);
  });
}

int launch_with_attributes(const Call& call, const LaunchConfig* config, KernelHandle handle, void** parameters,
                           void** extra) {
  if (config == nullptr || (config->attributes == nullptr && config->attribute_count != 0))
    return call(config, handle, parameters, extra);
  const std::span attributes(config->attributes, config->attribute_count);
  auto launch = launch_of(config->grid, config->block, config->dynamic_shared);
  for (const auto& attribute : attributes) add_attribute(launch, attribute.id, attribute.value);
  return watch_launch(call, handle, launch, true, [&](const KnownKernel& kernel) {
    std::array<LaunchAttribute, 32> kept;
    if (!kernel.is_held || settings().gpu.has_clusters || attributes.size() > kept.size())
      return call(config, handle, parameters, extra);
    // GPUs before 9.0 never overlap a kernel with the one before, so their code lacks the wait that makes it safe.
    std::transform(attributes.begin(), attributes.end(), kept.begin(), [](LaunchAttribute attribute) {
      if (attribute.id == LaunchAttributeId::overlap_with_previous) attribute.id = LaunchAttributeId::ignored;
      return attribute;
    });
    auto in_order = *config;
    in_order.attributes = kept.data();
    return call(&in_order, handle, parameters, extra);
  });
}

KernelHandle handle_of(const KernelNode& node) { return node.function != nullptr ? node.function : node.kernel; }

const KernelNode* kernel_of(const KernelNode* node) { return node; }
const KernelNode* kernel_of(const GraphNode* node) {
  return node != nullptr && node->type == kernel_node_type ? &node->kernel : nullptr;
}

/// A node counts as a launch when it is added or changed, which is when the driver checks it. Its parameters are the
/// last argument.
template <typename Node, typename... Before>
struct NodeCall {
  static int handle(const Call& call, Before... before, const Node* node) {
    const auto* kernel = kernel_of(node);
    if (kernel == nullptr) return call(before..., node);
    return watch_launch(call, handle_of(*kernel), launch_of(kernel->grid, kernel->block, kernel->dynamic_shared), true,
                        [&](const KnownKernel&) { return call(before..., node); });
  }
};

/// Without their data, edges are ordinary ones. Code for a GPU before 9.0 lacks the wait that a programmatic edge
/// needs.
Word edge_data_for_gpu(Word edge_data) {
  return settings().stands_in && !settings().gpu.has_clusters ? nullptr : edge_data;
}

int add_node_with_edges(const Call& call, Word made, Word graph, Word from, Word edge_data, Word count,
                        const GraphNode* node) {
  return NodeCall<GraphNode, Word, Word, Word, Word, Word>::handle(call, made, graph, from,
                                                                   edge_data_for_gpu(edge_data), count, node);
}

int add_edges(const Call& call, Word a, Word b, Word c, Word edge_data, Word count, Word mode) {
  return call(a, b, c, edge_data_for_gpu(edge_data), count, mode);
}

int add_captured_edges(const Call& call, Word stream, Word from, Word edge_data, Word count, Word flags) {
  return call(stream, from, edge_data_for_gpu(edge_data), count, flags);
}

int set_node_attribute(const Call& call, void* node, LaunchAttributeId id, const LaunchAttributeValue* value) {
  const bool is_limited = id == LaunchAttributeId::cooperative || id == LaunchAttributeId::cluster ||
                          id == LaunchAttributeId::access_window;
  const auto parameters = is_limited && value != nullptr ? real_kernel_node(node) : std::nullopt;
  if (!parameters) return call(node, id, value);
  auto launch = launch_of(parameters->grid, parameters->block, parameters->dynamic_shared);
  add_attribute(launch, id, *value);
  return watch_launch(call, handle_of(*parameters), launch, true,
                      [&](const KnownKernel&) { return call(node, id, value); });
}

/// The deprecated launches take their block and their shared memory from earlier calls.
HandleMap<Launch> prepared_launches;

Launch prepared_launch(KernelHandle handle) {
  const StateLock lock;
  return prepared_launches.find(handle).value_or(Launch());
}

int prepare_launch(int result, KernelHandle handle, std::int64_t Launch::*field, std::int64_t value) {
  auto launch = prepared_launch(handle);
  launch.*field = value;
  const StateLock lock;
  if (result == 0) prepared_launches.set(handle, launch);
  return result;
}

int set_block_shape(const Call& call, KernelHandle handle, int x, int y, int z) {
  return prepare_launch(call(handle, x, y, z), handle, &Launch::threads, std::int64_t{x} * y * z);
}

int set_shared_size(const Call& call, KernelHandle handle, unsigned bytes) {
  return prepare_launch(call(handle, bytes), handle, &Launch::dynamic_shared, bytes);
}

int launch_prepared(const Call& call, KernelHandle handle, Word width, Word height, Word stream) {
  return watch_launch(call, handle, prepared_launch(handle), true,
                      [&](const KnownKernel&) { return call(handle, width, height, stream); });
}

/// The driver demands the same kernel and the same sizes on every device.
int launch_on_devices(const Call& call, const DeviceLaunch* launches, unsigned count, unsigned flags) {
  if (launches == nullptr || count == 0) return call(launches, count, flags);
  auto launch = launch_of(launches->grid, launches->block, launches->dynamic_shared);
  launch.is_cooperative = true;
  return watch_launch(call, launches->function, launch, true,
                      [&](const KnownKernel&) { return call(launches, count, flags); });
}

}  // namespace

std::span<const Hook> launch_hooks() {
  static constexpr auto hooks = std::to_array<Hook>({
      {"cuLaunchKernel", Wrapper<launch_kernel>::wrap, 1},
      {"cuLaunchKernelEx", Wrapper<launch_with_attributes>::wrap, 1},
      {"cuLaunchCooperativeKernel", Wrapper<launch_cooperative>::wrap, 1},
      {"cuGraphAddKernelNode", Wrapper<NodeCall<KernelNode, Word, Word, Word, Word>::handle>::wrap},
      {"cuGraphKernelNodeSetParams", Wrapper<NodeCall<KernelNode, Word>::handle>::wrap},
      {"cuGraphExecKernelNodeSetParams", Wrapper<NodeCall<KernelNode, Word, Word>::handle>::wrap},
      {"cuGraphAddNode", Wrapper<NodeCall<GraphNode, Word, Word, Word, Word>::handle>::wrap, 1},
      {"cuGraphAddNode", Wrapper<add_node_with_edges>::wrap, 2},
      {"cuGraphAddNode", Wrapper<add_node_with_edges>::wrap, 3},
      {"cuGraphAddDependencies", Wrapper<add_edges>::wrap, 2},
      {"cuStreamBeginCaptureToGraph", Wrapper<add_edges>::wrap, 1},
      {"cuStreamUpdateCaptureDependencies", Wrapper<add_captured_edges>::wrap, 2},
      {"cuFuncSetBlockShape", Wrapper<set_block_shape>::wrap},
      {"cuFuncSetSharedSize", Wrapper<set_shared_size>::wrap},
      {"cuLaunch", Wrapper<launch_prepared>::wrap},
      {"cuLaunchGrid", Wrapper<launch_prepared>::wrap},
      {"cuLaunchGridAsync", Wrapper<launch_prepared>::wrap},
      {"cuLaunchCooperativeKernelMultiDevice", Wrapper<launch_on_devices>::wrap},
      {"cuGraphNodeSetParams", Wrapper<NodeCall<GraphNode, Word>::handle>::wrap},
      {"cuGraphExecNodeSetParams", Wrapper<NodeCall<GraphNode, Word, Word>::handle>::wrap, 1},
      {"cuGraphKernelNodeSetAttribute", Wrapper<set_node_attribute>::wrap, 1},
  });
  return hooks;
}

}  // namespace cuda_portable::audit
