#include "device/environment.hpp"

#include "os/files.hpp"
#include "os/platform.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {

void reset_jit_environment(bool force_jit) {
  for (const char* name :
       {"CUDA_FORCE_PTX_JIT", "CUDA_FORCE_JIT", "CUDA_DISABLE_PTX_JIT", "CUDA_DISABLE_JIT", "CUDA_MODULE_LOADING",
        "CUDA_MODULE_DATA_LOADING", "CUDA_LOG_FILE", "CUDA_PORTABLE_RUN_AS"}) {
    set_environment_value(name, std::nullopt);
  }
  set_environment_value("CUDA_CACHE_DISABLE", "1");
  // Preloading would make every program look as if it JITs.
  set_environment_value("CUDA_FORCE_PRELOAD_LIBRARIES", "0");
  if (force_jit) set_environment_value("CUDA_FORCE_PTX_JIT", "1");
}

std::optional<std::size_t> allocated_gpu() {
  // CTest writes "id:0,slots:1".
  const auto fields = split(environment_value("CTEST_RESOURCE_GROUP_0_GPUS").value_or(""), ":,;");
  if (fields.empty()) return std::nullopt;
  const auto index = fields.size() > 1 ? parse_digits(fields[1]) : std::nullopt;
  if (!index) throw InputError("the ids of 'gpus' in CTest's resource file must be indexes of visible GPUs: 0, 1, ...");
  return static_cast<std::size_t>(*index);
}

std::string visible_devices_for(std::size_t index) {
  const auto visible = split(environment_value("CUDA_VISIBLE_DEVICES").value_or(""), ",");
  return index < visible.size() ? visible[index] : std::to_string(index);
}

bool is_watching_allowed() {
  return environment_value("CUDA_PORTABLE_WATCH").value_or("").empty() || environment_flag("CUDA_PORTABLE_WATCH");
}

std::string before_inherited(const std::string& value, const std::string& variable, char separator) {
  const auto inherited = environment_value(variable).value_or("");
  return inherited.empty() ? value : value + separator + inherited;
}

bool environment_flag(const std::string& name) {
  const auto value = to_lower(trim(environment_value(name).value_or("")));
  return !(value.empty() || value == "0" || value == "off" || value == "no" || value == "n" || value == "false");
}

}  // namespace cuda_portable
