#include "compat/facts.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "embedded/architectures_json.hpp"
#include "embedded/clouds_json.hpp"
#include "embedded/drivers_json.hpp"
#include "embedded/gpus_json.hpp"
#include "embedded/libraries_json.hpp"
#include "embedded/toolkits_json.hpp"
#include "support/arch.hpp"

namespace cuda_portable {
namespace {

using nlohmann::json;

std::optional<Version> version_field(const json& row, const char* key) { return Version::parse(row.value(key, "")); }
int capability_field(const json& row, const char* key) { return parse_capability(row.value(key, "")).value(); }
DriverPair driver_pair(const json& row) {
  return {version_field(row, "linux").value(), version_field(row, "windows").value()};
}

void read_architecture_facts(Facts& all) {
  const auto table = json::parse(embedded::architectures_json);
  for (const auto& row : table.at("architectures")) {
    all.architectures.push_back({.sm = capability_field(row, "cc"),
                                 .family = row.value("family", ""),
                                 .example = row.value("example", ""),
                                 .is_tegra = row.value("kind", "") == "tegra",
                                 .first_driver = version_field(row, "first_driver"),
                                 .is_first_driver_confirmed = row.value("first_driver_evidence", "") != "unconfirmed",
                                 .last_driver = version_field(row, "last_driver"),
                                 .last_cuda = version_field(row, "last_cuda"),
                                 .is_last_cuda_confirmed = row.value("last_cuda_evidence", "") != "unconfirmed",
                                 .same_as = parse_capability(row.value("same_as", "")).value_or(0)});
  }
  for (const auto& row : table.at("cubin_exceptions")) {
    const auto runs = row.value("runs", "");
    all.cubin_exceptions.push_back({capability_field(row, "cubin"), capability_field(row, "gpu"),
                                    runs == "yes" ? Answer::yes : (runs == "no" ? Answer::no : Answer::unknown),
                                    version_field(row, "from_cuda")});
  }
}

void read_driver_facts(Facts& all) {
  const auto table = json::parse(embedded::drivers_json);
  all.highest_known_driver = version_field(table, "highest_known_number").value().major_number();
  for (const auto& row : table.at("major_floors")) {
    all.major_floors[version_field(row, "major").value().major_number()] = driver_pair(row);
  }
  for (const auto& row : table.at("features")) {
    all.feature_cuda[row.value("name", "")] = version_field(row, "cuda").value();
  }
  for (const auto& row : table.at("forward_compatibility")) {
    all.compat_bases[version_field(row, "branch").value().major_number()] = {
        version_field(row, "lowest_build"), version_field(row, "first"), version_field(row, "last"),
        row.value("later", "") == "no"};
  }
  for (const auto& row : table.at("jetson")) {
    all.jetson_branch_cuda[version_field(row, "branch").value().major_number()] = version_field(row, "cuda").value();
  }
}

Facts read_facts() {
  Facts all;
  read_architecture_facts(all);
  read_driver_facts(all);
  const auto toolkits = json::parse(embedded::toolkits_json);
  for (const auto& row : toolkits.at("toolkits")) {
    all.toolkits.push_back(
        {version_field(row, "version").value(), version_field(row, "ptx").value(), driver_pair(row)});
  }
  const auto libraries = json::parse(embedded::libraries_json);
  libraries.at("vendor_libraries").get_to(all.vendor_libraries);
  libraries.at("probe_kernels").get_to(all.probe_kernels);
  libraries.at("cublas_signs").get_to(all.cublas_signs);
  libraries.at("cublas_kernels").get_to(all.cublas_kernels);
  return all;
}

ProductFacts read_product_facts() {
  const auto table = json::parse(embedded::gpus_json);
  ProductFacts all;
  all.vendor_prefix_pattern = table.value("vendor_prefix", "");
  all.model_details_pattern = table.value("model_details", "");
  for (const auto& row : table.at("products")) {
    for (const auto& name : row.at("names")) {
      all.products.push_back(
          {name.get<std::string>(), capability_field(row, "cc"), row.value("class", ""), row.value("host", "")});
    }
  }
  const auto clouds = json::parse(embedded::clouds_json);
  for (const auto& row : clouds.at("families")) {
    all.clouds.push_back({row.value("provider", ""), row.value("family", ""), row.value("pattern", ""),
                          row.value("gpu", ""), row.value("choices", ""), row.value("host", ""),
                          row.value("evidence", "") != "unconfirmed"});
  }
  for (const auto& row : table.at("ambiguous")) row.at("choices").get_to(all.ambiguous[row.value("name", "")]);
  return all;
}

}  // namespace

const Architecture* Facts::architecture(int sm) const {
  const auto found =
      std::find_if(architectures.begin(), architectures.end(), [&](const Architecture& row) { return row.sm == sm; });
  return found == architectures.end() ? nullptr : &*found;
}

const Toolkit* Facts::toolkit(const Version& version) const {
  const auto found =
      std::find_if(toolkits.begin(), toolkits.end(), [&](const Toolkit& row) { return row.version == version; });
  return found == toolkits.end() ? nullptr : &*found;
}

const Facts& facts() {
  static const Facts all = read_facts();
  return all;
}

const ProductFacts& product_facts() {
  static const ProductFacts all = read_product_facts();
  return all;
}

bool is_vendor_library(std::string_view file_name) {
  if (file_name.starts_with("lib")) file_name.remove_prefix(3);
  auto stem = file_name.substr(0, file_name.find_first_of("._-"));
  // cublas64_13.dll
  if (stem.ends_with("64")) stem.remove_suffix(2);
  const auto& names = facts().vendor_libraries;
  return std::find(names.begin(), names.end(), stem) != names.end();
}

}  // namespace cuda_portable
