#include "device/module/old_driver.hpp"

#include <unistd.h>

#include "device/module/objects.hpp"
#include "device/module/wrapper.hpp"

namespace cuda_portable::audit {
namespace {

/// More than the driver has gained since CUDA 10.
constexpr std::size_t most_lacking_functions = 512;
std::array<std::atomic<bool>, most_lacking_functions> was_refused;

[[gnu::noinline]] int refuse_call(std::size_t index, const void* caller) {
  if (was_refused[index].exchange(true)) return call_requires_newer_driver;
  const auto& row = rows_of(settings().lacking)[index];
  log_event({EventKind::function_refused, row.since}, text_at(row.name));
  // A static runtime's answer cannot be changed, so a program that asks it was told the real version.
  const ObjectFile file(object_at(caller));
  if (file.calls(file.function("cudaDriverGetVersion"))) log_event({EventKind::version_asked});
  return call_requires_newer_driver;
}

[[gnu::noinline]] int stop_at_call(std::size_t index, const void* /*caller*/) {
  stop_as_the_loader_would(rows_of(settings().lacking)[index]);
}

template <auto Handler, std::size_t Index>
int enter_lacking() {
  return Handler(Index, __builtin_return_address(0));
}

template <auto Handler, std::size_t... Index>
void* function_for(const LackingRow& row, std::index_sequence<Index...> /*all*/) {
  static constexpr std::array<int (*)(), sizeof...(Index)> functions{enter_lacking<Handler, Index>...};
  const auto index = static_cast<std::size_t>(&row - rows_of(settings().lacking).data());
  return index < functions.size() ? reinterpret_cast<void*>(functions[index]) : nullptr;
}

int get_driver_version(const Call& call, int* version) {
  const int result = call(version);
  if (result == 0) *version = std::min(*version, settings().driver_cuda);
  return result;
}

}  // namespace

const LackingRow* find_lacking(FunctionName function) {
  for (const auto& row : rows_of(settings().lacking)) {
    if (row.revision == function.revision && function.name == text_at(row.name)) return &row;
  }
  return nullptr;
}

const LackingRow* find_lacking_at(std::string_view name, int version) {
  for (const auto& row : rows_of(settings().lacking)) {
    if ((row.revision == 1 || row.since <= version) && name == text_at(row.name)) return &row;
  }
  return nullptr;
}

void* refusing_function(const LackingRow& row) {
  return function_for<refuse_call>(row, std::make_index_sequence<most_lacking_functions>());
}

void stop_as_the_loader_would(const LackingRow& row) {
  constexpr int loader_failure = 127;
  log_event({EventKind::function_unlinked, row.since}, text_at(row.name));
  _exit(loader_failure);
}

void* stopping_function(const LackingRow& row) {
  return function_for<stop_at_call>(row, std::make_index_sequence<most_lacking_functions>());
}

void* withhold_function(const LackingRow& row) {
  log_event({EventKind::function_withheld, row.since}, text_at(row.name));
  return nullptr;
}

void* wrap_version_question(void* real) {
  return settings().driver_cuda == 0 ? real : Wrapper<get_driver_version>::wrap({real});
}

}  // namespace cuda_portable::audit
