#include "predict/links.hpp"

#include <algorithm>

#include "compat/driver_functions.hpp"
#include "compat/facts.hpp"
#include "compat/libraries.hpp"
#include "os/files.hpp"

namespace cuda_portable {
namespace {

/// "12.8.93" of "libnvrtc.so.12.8.93".
std::optional<Version> version_in_name(const std::string& file) {
  constexpr std::string_view ending = ".so.";
  const auto at = file.rfind(ending);
  return at == std::string::npos ? std::nullopt : Version::parse(file.substr(at + ending.size()));
}

Floor floor_of_call(Cause cause, const Import& call, const DatedFunction& dated, bool is_windows) {
  return floor_of_cuda(dated.cuda, is_windows, {.cause = cause, .version = dated.cuda, .name = call.symbol});
}

/// A linked file that does not ask for the driver gets such names from a wrapper, which looks them up when called.
bool links_to_driver(const Binary& binary, const Import& call) {
  const auto& dynamic = binary.dynamic;
  if (binary.is_windows()) return is_driver_library(call.library);
  return (dynamic.needed.empty() && dynamic.soname.empty()) ||
         std::any_of(dynamic.needed.begin(), dynamic.needed.end(), is_driver_library);
}

/// NVIDIA's libraries version their symbols, so each import names the library that must have it.
Reason find_missing_symbol(const Binary& binary, const std::vector<Import>& imports) {
  const auto& libraries = binary.libraries;
  std::map<std::string, std::vector<std::string>> exports;
  for (const auto& [name, path] : libraries.path_of) {
    if (is_toolkit_library(name)) exports[name];
  }
  if (exports.empty()) return {};
  auto all = imports;
  for (const auto& path : libraries.found) {
    for (auto& each : read_imports(ElfFile(Region::open(path)))) {
      if (exports.contains(each.library)) all.push_back(std::move(each));
    }
  }
  for (const auto& [symbol, library] : all) {
    const auto known = exports.find(library);
    if (known == exports.end()) continue;
    const auto& path = libraries.path_of.at(library);
    auto& names = known->second;
    if (names.empty()) names = read_exports(ElfFile(Region::open(path)));
    // A library without sections shows no symbols at all.
    if (!names.empty() && !std::binary_search(names.begin(), names.end(), symbol))
      return {.cause = Cause::library_symbol_missing, .name = symbol, .library = path};
  }
  return {};
}

}  // namespace

bool is_vendors(const Binary& binary) {
  const bool has_soname = binary.format != "archive" && binary.format != "pe";
  return is_vendor_library(has_soname ? binary.dynamic.soname : own_name(binary.path));
}

std::optional<std::pair<std::string, Version>> find_shared_runtime(const Binary& binary) {
  std::optional<std::pair<std::string, Version>> newest;
  for (const auto& name : binary.dynamic.needed) {
    const auto version = library_name(name) == "cudart" ? version_in_name(name) : std::nullopt;
    if (version && (!newest || *version > newest->second)) newest.emplace(name, *version);
  }
  return newest;
}

Build examine_links(const Binary& binary, const std::vector<Import>& imports) {
  Build build;
  if (const auto runtime = find_shared_runtime(binary)) build.toolkit = runtime->second;
  for (const auto& call : imports) {
    const auto dated = date_function(call.symbol);
    if (dated && dated->api != Api::runtime && links_to_driver(binary, call))
      build.imports.raise_to(floor_of_call(Cause::driver_function_too_new, call, *dated, binary.is_windows()));
  }
  build.link_fault = find_missing_symbol(binary, imports);
  if (!binary.libraries.stub_driver.empty())
    build.link_fault = {.cause = Cause::stub_driver, .library = binary.libraries.stub_driver};
  return build;
}

void add_toolkit_of_code(Build& build, const std::optional<Version>& toolkit, const Binary& binary) {
  const auto runtime = find_shared_runtime(binary);
  const bool is_registered = std::any_of(binary.objects.begin(), binary.objects.end(),
                                         [](const Object& object) { return object.section_bytes > 0; });
  if (toolkit && runtime && is_registered && toolkit->major_number() > runtime->second.major_number())
    build.link_fault = {.cause = Cause::runtime_of_other_major, .version = *toolkit, .library = runtime->first};
  build.toolkit = std::max(build.toolkit, toolkit);
  build.code_toolkit = toolkit;
}

std::vector<Reason> find_mixed_majors(const Dependencies& libraries) {
  std::vector<Reason> pairs;
  std::map<std::string, std::string> first_of;
  for (const auto& [name, path] : libraries.path_of) {
    const auto version = is_toolkit_library(name) ? version_in_name(name) : std::nullopt;
    if (!version) continue;
    const auto& first = first_of.try_emplace(library_name(name), name).first->second;
    if (version_in_name(first).value_or(*version).major_number() != version->major_number())
      pairs.push_back({.cause = Cause::two_cuda_majors, .name = first, .library = name});
  }
  return pairs;
}

std::vector<Floor> floors_of_runtime_calls(const std::vector<Import>& imports, bool is_windows) {
  std::vector<Floor> floors;
  std::set<std::string_view> seen;
  for (const auto& call : imports) {
    const auto dated = date_function(call.symbol);
    if (dated && dated->api == Api::runtime && seen.insert(call.symbol).second)
      floors.push_back(floor_of_call(Cause::runtime_call_too_new, call, *dated, is_windows));
  }
  return floors;
}

std::string find_source_of_ptx(const std::vector<Import>& imports) {
  const auto calls = [&](std::string_view start) {
    return std::any_of(imports.begin(), imports.end(),
                       [&](const Import& each) { return each.symbol.starts_with(start); });
  };
  // These make a cubin without the driver.
  if (calls("nvrtcGetCUBIN") || calls("nvJitLink") || calls("__nvJitLink") || calls("nvPTXCompiler")) return "";
  return calls("nvrtcGetPTX") ? "NVRTC" : calls("nvvmGetCompiledResult") ? "libnvvm" : "";
}

Floor floor_of_ptx_from(const std::string& compiler, const std::optional<Version>& toolkit, bool is_windows) {
  const auto* row = toolkit ? facts().toolkit(*toolkit) : nullptr;
  if (row == nullptr) return {};
  auto floor = image_floors({{ImageKind::ptx}, row->ptx}, is_windows).back();
  floor.cause.cause = Cause::nvrtc_ptx_too_new;
  floor.cause.version = *toolkit;
  floor.cause.library = compiler;
  return floor;
}

Floor nvrtc_floor(const Binary& binary, const Build& build, const std::vector<Import>& imports) {
  const auto compiler = find_source_of_ptx(imports);
  if (compiler.empty()) return {};
  auto toolkit = build.code_toolkit;
  for (const auto& [name, path] : binary.libraries.path_of) {
    std::error_code missing;
    const auto version = library_name(name) == "nvrtc"
                             ? version_in_name(fs::canonical(path, missing).filename().string())
                             : std::nullopt;
    if (version && version->text().find('.') != std::string::npos)
      toolkit = Version(version->major_number(), version->minor_number());
  }
  return floor_of_ptx_from(compiler, toolkit, build.is_windows);
}

}  // namespace cuda_portable
