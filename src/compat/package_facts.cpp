#include "compat/package_facts.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "embedded/architectures_json.hpp"
#include "embedded/packages_json.hpp"

namespace cuda_portable {
namespace {

PackageFacts read_package_facts() {
  const auto table = nlohmann::json::parse(embedded::packages_json);
  const auto patterns = [&](const char* key) {
    std::vector<std::string> all;
    for (const auto& row : table.at(key)) {
      for (const auto& pattern : row.at("patterns")) all.push_back(pattern.get<std::string>());
    }
    return all;
  };
  PackageFacts all{.compilers = {},
                   .special_purpose_libraries = patterns("special_purpose_libraries"),
                   .cuda_runtime_libraries = patterns("cuda_runtime_libraries"),
                   .framework_libraries = patterns("framework_libraries"),
                   .optional_modules = patterns("optional_modules"),
                   .system_libraries = patterns("system_libraries"),
                   .requirements_with_gpu_code = patterns("requirements_with_gpu_code"),
                   .vendor_families = patterns("vendor_families"),
                   .launcher_kernels = patterns("launcher_kernels")};
  for (const auto& row : table.at("compilers"))
    all.compilers.push_back({row.at("name").get<std::string>(), row.at("files").get<std::vector<std::string>>()});
  return all;
}

std::map<int, ToolkitRange> read_toolkit_ranges() {
  const auto table = nlohmann::json::parse(embedded::architectures_json);
  std::map<int, ToolkitRange> ranges;
  for (const auto& row : table.at("architectures")) {
    ranges[parse_capability(row.value("cc", "")).value()] = {Version::parse(row.value("first_toolkit", "")).value(),
                                                             Version::parse(row.value("last_toolkit", ""))};
  }
  return ranges;
}

}  // namespace

const PackageFacts& package_facts() {
  static const PackageFacts all = read_package_facts();
  return all;
}

std::optional<ToolkitRange> toolkits_for(int sm) {
  static const auto ranges = read_toolkit_ranges();
  const auto found = ranges.find(sm);
  return found == ranges.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace cuda_portable
