#include "compat/libraries.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "embedded/libraries_json.hpp"
#include "os/patterns.hpp"

namespace cuda_portable {
namespace {

LibraryFacts read_library_facts() {
  const auto table = nlohmann::json::parse(embedded::libraries_json);
  LibraryFacts all;
  table.at("vendor_libraries").get_to(all.vendor_libraries);
  table.at("static_endings").get_to(all.static_endings);
  table.at("only_static").get_to(all.only_static);
  const auto& device_runtime = table.at("device_runtime");
  device_runtime.at("library").get_to(all.device_runtime);
  device_runtime.at("fewest_images").get_to(all.device_runtime_images);
  device_runtime.at("defines").get_to(all.device_runtime_symbol);
  table.at("driver_libraries").get_to(all.driver_libraries);
  table.at("support_libraries").get_to(all.support_libraries);
  table.at("opened_at_run_time").get_to(all.opened_at_run_time);
  table.at("placeholder_kernels").get_to(all.placeholder_kernels);
  table.at("incidental_variables").get_to(all.incidental_variables);
  table.at("probe_kernels").get_to(all.probe_kernels);
  table.at("cublas_signs").get_to(all.cublas_signs);
  table.at("cublas_kernels").get_to(all.cublas_kernels);
  return all;
}

bool is_static_build_of_vendor_library(std::string_view name) {
  const auto& known = library_facts();
  return std::any_of(known.static_endings.begin(), known.static_endings.end(), [&](const std::string& ending) {
    return name.ends_with(ending) && known.vendor_libraries.contains(name.substr(0, name.size() - ending.size()));
  });
}

}  // namespace

const LibraryFacts& library_facts() {
  static const LibraryFacts all = read_library_facts();
  return all;
}

std::string library_name(std::string_view file_or_link_item) {
  auto name = file_or_link_item.substr(file_or_link_item.find_last_of("/\\!:") + 1);
  if (name.starts_with("-l")) name.remove_prefix(2);
  if (name.starts_with("lib")) name.remove_prefix(3);
  if (name.ends_with(".dll")) name = name.substr(0, name.find("64_"));
  name = name.substr(0, name.find('.'));
  constexpr std::size_t hash_digits = 8;
  const auto dash = name.rfind('-');
  const bool has_hash = dash != std::string_view::npos && name.size() - dash == hash_digits + 1 &&
                        name.find_first_not_of("0123456789abcdef", dash + 1) == std::string_view::npos;
  return std::string(has_hash ? name.substr(0, dash) : name);
}

bool is_vendor_library(std::string_view file_or_link_item) {
  const auto name = library_name(file_or_link_item);
  return library_facts().vendor_libraries.contains(name) || is_static_build_of_vendor_library(name);
}

bool is_static_vendor_library(std::string_view file_or_link_item) {
  const auto name = library_name(file_or_link_item);
  if (name == library_facts().device_runtime) return false;
  return is_static_build_of_vendor_library(name) || library_facts().only_static.contains(name) ||
         (file_or_link_item.ends_with(".a") && library_facts().vendor_libraries.contains(name));
}

bool is_toolkit_library(std::string_view file) {
  return is_vendor_library(file) || library_facts().support_libraries.contains(library_name(file));
}

std::vector<std::string> libraries_opened_by(const std::string& soname) {
  const auto& known = library_facts().opened_at_run_time;
  const auto found = known.find(library_name(soname));
  const auto ending = soname.rfind(".so");
  if (found == known.end() || ending == std::string::npos) return {};
  std::vector<std::string> files;
  for (const auto& name : found->second) files.push_back("lib" + name + soname.substr(ending));
  return files;
}

bool is_placeholder_kernel(const std::string& symbol) {
  // Matching a name of many kilobytes is slow, and no placeholder has one.
  constexpr std::size_t longest_placeholder = 256;
  return symbol.size() <= longest_placeholder && matches_any(symbol, library_facts().placeholder_kernels);
}

bool is_driver_library(const std::string& soname) { return matches_any(soname, library_facts().driver_libraries); }

}  // namespace cuda_portable
