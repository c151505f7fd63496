// The double's attributes, launches and graphs. A kernel named "crash" traps.
//   DOUBLE_REGISTERS=16   DOUBLE_STATIC_SHARED=0
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <map>

#include "libcuda.hpp"

namespace {

struct Node {
  Function* function;
  std::array<unsigned, 3> grid;
  std::array<unsigned, 3> block;
  unsigned shared;
  std::array<void*, 2> parameters;
  Function* kernel;
  void* context;
};

struct TypedNode {
  std::array<int, 4> type;
  Node node;
};

struct Attribute {
  std::int64_t id;
  std::array<int, 16> value;
};

struct Config {
  std::array<unsigned, 3> grid;
  std::array<unsigned, 3> block;
  unsigned shared;
  void* stream;
  const Attribute* attributes;
  unsigned count;
};

constexpr int invalid_handle = 400;
int fault = 0;

int shared_limit() { return (sm_of_device(0) == 90 ? 227 : 99) * 1024; }

int launch(const Function* function, unsigned threads, unsigned shared, const char* how) {
  if (fault != 0) return fault;
  if (threads > 1024 || shared > static_cast<unsigned>(function->dynamic_shared_limit)) return 1;
  if (static_cast<int>(threads) * setting("DOUBLE_REGISTERS", 16) > 65536) return 701;
  if (function->name == "crash") fault = 719;
  std::printf("the driver ran %s%s\n", function->name.c_str(), how);
  return 0;
}

int launch_node(const Node* node) {
  return launch(node->function != nullptr ? node->function : node->kernel, node->block[0], node->shared, " in a graph");
}

int get_attribute(int* value, int attribute, const Function* function) {
  const std::map<int, int> answers{{0, 1024},
                                   {1, setting("DOUBLE_STATIC_SHARED", 0)},
                                   {4, setting("DOUBLE_REGISTERS", 16)},
                                   {5, function->source_sm},
                                   {6, sm_of_device(0)}};
  *value = answers.contains(attribute) ? answers.at(attribute) : 0;
  return 0;
}

int set_attribute(Function* function, int attribute, int value) {
  if (attribute != 8) return 0;
  if (value + setting("DOUBLE_STATIC_SHARED", 0) > shared_limit()) return 1;
  function->dynamic_shared_limit = value;
  return 0;
}

}  // namespace

extern "C" {

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  const int sm = sm_of_device(device);
  const std::map<int, int> answers{
      {12, 65536},          {16, 132}, {39, 2048},     {75, sm / 10}, {76, sm % 10},   {81, shared_limit() + 1024},
      {97, shared_limit()}, {106, 32}, {109, 1 << 27}, {111, 1024},   {120, sm >= 90}, {127, sm >= 90}};
  *value = answers.contains(attribute) ? answers.at(attribute) : 0;
  return 0;
}

int cuCtxGetDevice(int* device) { return *device = 0, 0; }
int cuCtxSynchronize() { return fault; }
int cuStreamQuery(void* /*stream*/) { return fault; }
int cuDevicePrimaryCtxReset_v2(int /*device*/) { return fault = 0; }

int cuFuncGetAttribute(int* value, int attribute, const Function* function) {
  return function->is_kernel ? invalid_handle : get_attribute(value, attribute, function);
}
int cuKernelGetAttribute(int* value, int attribute, const Function* kernel, int /*device*/) {
  return kernel->is_kernel ? get_attribute(value, attribute, kernel) : invalid_handle;
}
int cuFuncSetAttribute(Function* function, int attribute, int value) {
  return set_attribute(function, attribute, value);
}
int cuKernelSetAttribute(int attribute, int value, Function* kernel, int /*device*/) {
  return set_attribute(kernel, attribute, value);
}

#ifndef BEFORE_R550
int cuFuncGetName(const char** name, const Function* function) {
  return function->is_kernel ? invalid_handle : (*name = function->name.c_str(), 0);
}
int cuKernelGetName(const char** name, const Function* kernel) {
  return kernel->is_kernel ? (*name = kernel->name.c_str(), 0) : invalid_handle;
}
int cuStreamGetDevice(void* /*stream*/, int* device) { return *device = 0, 0; }
#endif

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, void* /*function*/, int threads, std::size_t shared) {
  *blocks = std::min({32, 2048 / threads, (shared_limit() + 1024) / (static_cast<int>(shared) + 1024)});
  return 0;
}
int cuOccupancyAvailableDynamicSMemPerBlock(std::size_t* bytes, void* /*function*/, int blocks, int /*threads*/) {
  return *bytes = static_cast<std::size_t>(shared_limit() / blocks), 0;
}
int cuOccupancyMaxPotentialBlockSize(int* grid, int* block, void*, void*, std::size_t, int) {
  return *grid = 264, *block = 1024, 0;
}
int cuTensorMapEncodeTiled() { return 0; }
int cuTensorMapEncodeIm2colWide() { return 0; }
int cuStreamSetAttribute(void*, int, const void*) { return 0; }
int cuDeviceGetDevResource(int /*device*/, unsigned* resource, int /*type*/) { return resource[24] = 132, 0; }

int cuFuncSetBlockShape(Function* /*function*/, int, int, int) { return 0; }
int cuFuncSetSharedSize(Function* /*function*/, unsigned) { return 0; }
int cuLaunchGrid(const Function* function, int, int) { return launch(function, 1, 0, " in the old way"); }

int cuLaunchKernel(const Function* function, unsigned, unsigned, unsigned, unsigned x, unsigned, unsigned,
                   unsigned shared, void*, void**, void**) {
  return launch(function, x, shared, "");
}
int cuLaunchKernel_ptsz(const Function* function, unsigned, unsigned, unsigned, unsigned x, unsigned, unsigned,
                        unsigned shared, void*, void**, void**) {
  return launch(function, x, shared, " on the thread's stream");
}
int cuLaunchCooperativeKernel(const Function* function, unsigned blocks, unsigned, unsigned, unsigned x, unsigned,
                              unsigned, unsigned shared, void*, void**) {
  if (blocks == 0) return 1;
  return blocks * x > 132 * 2048 ? 720 : launch(function, x, shared, " cooperatively");
}
int cuLaunchKernelEx(const Config* config, const Function* function, void**, void**) {
  const bool overlaps = std::any_of(config->attributes, config->attributes + config->count,
                                    [](const Attribute& each) { return static_cast<int>(each.id) == 6; });
  return launch(function, config->block[0], config->shared, overlaps ? " overlapping" : "");
}

int cuGraphAddKernelNode_v2(const Node** made, void*, void*, std::size_t, const Node* node) {
  return *made = node, launch_node(node);
}
int cuGraphAddNode_v2(const Node** made, void*, void*, void*, std::size_t, const TypedNode* typed) {
  return *made = &typed->node, launch_node(&typed->node);
}
int cuGraphAddNode_v3(const Node** made, void*, void*, void*, std::size_t, const TypedNode* typed) {
  return *made = &typed->node, launch_node(&typed->node);
}
int cuGraphNodeSetParams_v2(void*, const TypedNode* typed) { return launch_node(&typed->node); }
int cuGraphAddDependencies_v2(void*, void*, void*, const void* edge_data, std::size_t) {
  return std::printf("the edge is %s\n", edge_data != nullptr ? "programmatic" : "ordinary"), 0;
}
int cuGraphAddDependencies(void*, void*, void*, std::size_t) { return std::printf("the first revision ran\n"), 0; }
int cuGraphExecKernelNodeSetParams_v2(void*, void*, const Node* node) { return launch_node(node); }
int cuGraphKernelNodeGetParams_v2(const Node* node, Node* parameters) { return *parameters = *node, 0; }
int cuGraphKernelNodeSetAttribute(void*, int, const void*) { return 0; }

/// Gives the second revision, whatever version is asked for, except of cuGraphAddDependencies.
int cuGetProcAddress_v2(const char* name, void** function, int version, std::uint64_t flags, int* status) {
  void* self = dlopen("libcuda.so.1", RTLD_NOW);
  *function = std::string(name) == "cuGraphAddDependencies" && version < 12030 ? dlsym(self, name) : nullptr;
  for (const char* suffix : {flags == 2 ? "_ptsz" : "_v2", "_v2", ""}) {
    if (*function == nullptr) *function = dlsym(self, (std::string(name) + suffix).c_str());
  }
  if (status != nullptr) *status = *function == nullptr ? 1 : 0;
  return 0;
}
}
