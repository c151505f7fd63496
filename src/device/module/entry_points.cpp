#include "device/module/entry_points.hpp"

#include "device/module/driver_api.hpp"
#include "device/module/old_driver.hpp"
#include "device/module/wrapper.hpp"

namespace cuda_portable::audit {
namespace {

/// The runtime looks up cuInit, then every other function, and then calls cuInit.
std::atomic<bool> is_filling_table;
std::atomic<bool> has_wrapped;

void* wrap_function(FunctionName function, Binding binding);

int initialise(const Call& call, unsigned flags) {
  is_filling_table = false;
  return call(flags);
}

/// cuGetProcAddress chooses the revision by a CUDA version.
FunctionName revision_at(std::string_view name, int version) {
  struct SecondRevision {
    std::string_view name;
    int since;
  };
  // Only those whose hooks tell revisions apart.
  static constexpr auto second_revisions = std::to_array<SecondRevision>({
      {"cuGetProcAddress", 12000},
      {"cuGraphAddNode", 12030},
      {"cuGraphAddDependencies", 12030},
      {"cuStreamUpdateCaptureDependencies", 12030},
      {"cuDeviceTotalMem", 3020},
      {"cuMemGetInfo", 3020},
      {"cuMemAlloc", 3020},
      {"cuMemAllocPitch", 3020},
      {"cuMemFree", 3020},
  });
  const bool is_second = std::any_of(second_revisions.begin(), second_revisions.end(), [&](const SecondRevision& each) {
    return each.name == name && version >= each.since;
  });
  return {name, is_second ? 2 : 1};
}

/// An old driver gives the newest revision that it has. A runtime goes by the real driver's version, and would call
/// that revision with the newer one's arguments.
int version_to_look_up(const char* name, int version) {
  const bool is_exempt = is_filling_table || name == nullptr || std::string_view(name) == "cuGetProcAddress";
  return is_exempt || settings().driver_cuda == 0 ? version : std::min(version, settings().driver_cuda);
}

bool is_refused_version(int version) { return settings().newest_look_up != 0 && version > settings().newest_look_up; }

/// False if the pretended driver has no such function.
bool replace_found_function(const char* name, void** function, int version) {
  if (name == nullptr || function == nullptr) return true;
  if (*function == nullptr) {
    if (const auto* lacking = find_lacking({name})) withhold_function(*lacking);
    return true;
  }
  if (std::string_view(name) == "cuInit") is_filling_table = true;
  if (const auto* lacking = find_lacking_at(name, version)) {
    // The runtime would answer 36 for a null entry by itself, but would not say which function was called.
    *function = is_filling_table ? refusing_function(*lacking) : withhold_function(*lacking);
    return *function != nullptr;
  }
  *function = wrap_function(revision_at(name, version), {*function, is_filling_table});
  return true;
}

int look_up(const Call& call, const char* name, void** function, int version, std::uint64_t flags) {
  if (is_refused_version(version)) return invalid_value;
  version = version_to_look_up(name, version);
  const int result = call(name, function, version, flags);
  return result != 0 || replace_found_function(name, function, version) ? result : int{symbol_not_found};
}

int look_up_with_status(const Call& call, const char* name, void** function, int version, std::uint64_t flags,
                        int* status) {
  if (is_refused_version(version)) return invalid_value;
  version = version_to_look_up(name, version);
  const int result = call(name, function, version, flags, status);
  if (result == 0 && !replace_found_function(name, function, version) && status != nullptr)
    *status = symbol_not_found_status;
  return result;
}

void* wrap_function(FunctionName function, Binding binding) {
  static constexpr auto own_hooks = std::to_array<Hook>({
      {"cuInit", Wrapper<initialise>::wrap, 1},
      {"cuGetProcAddress", Wrapper<look_up>::wrap, 1},
      {"cuGetProcAddress", Wrapper<look_up_with_status>::wrap, 2},
  });
  const auto when = [](bool is_wanted, std::span<const Hook> hooks) {
    return is_wanted ? hooks : std::span<const Hook>();
  };
  const auto& asked = settings();
  // A function with hooks in several tables gets a wrapper from each.
  for (const auto hooks : {std::span<const Hook>(own_hooks), when(asked.watches_driver, launch_hooks()),
                           when(asked.watches_driver, outcome_hooks()), when(asked.stands_in, identity_hooks()),
                           when(asked.stands_in, compiler_hooks()), when(asked.memory != 0, memory_hooks()),
                           when(asked.chooses_code, load_hooks())}) {
    for (const auto& hook : hooks) {
      if (hook.name != function.name || (hook.revision != 0 && hook.revision != function.revision)) continue;
      if (!has_wrapped.exchange(true)) log_event({EventKind::driver_watched});
      binding.real = hook.wrap(binding);
    }
  }
  return binding.real;
}

/// "cuMemcpyDtoH_v2_ptds" is revision 2 of cuMemcpyDtoH.
FunctionName parse_symbol(std::string_view symbol) {
  // Its header adds the toolkit's version to the name.
  if (symbol.starts_with("__nvJitLinkCreate_")) return {"nvJitLinkCreate"};
  if (symbol.ends_with("_ptsz") || symbol.ends_with("_ptds")) symbol.remove_suffix(5);
  const auto size = symbol.size();
  if (size < 3 || symbol[size - 3] != '_' || symbol[size - 2] != 'v') return {symbol, 1};
  return {{symbol.data(), size - 3}, symbol.back() - '0'};
}

}  // namespace

void* bind_symbol(const char* symbol, void* real, Route route) {
  const bool is_dlsym = route == Route::dlsym;
  const auto function = parse_symbol(symbol);
  // The runtime holds the version that it gets through dlsym against the driver's own, and stops if they differ.
  if (function.name == "cudaDriverGetVersion" || (function.name == "cuDriverGetVersion" && !is_dlsym))
    return wrap_version_question(real);
  if (const auto* lacking = find_lacking(function)) {
    if (route == Route::linked_at_start) stop_as_the_loader_would(*lacking);
    return is_dlsym ? withhold_function(*lacking) : stopping_function(*lacking);
  }
  return wrap_function(function, {real});
}

}  // namespace cuda_portable::audit
