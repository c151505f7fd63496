#include "inputs/installed_packages.hpp"

#include <algorithm>
#include <utility>

#include "binary/binary.hpp"
#include "inputs/file_kinds.hpp"
#include "support/json.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

constexpr std::string_view dpkg_folder = "var/lib/dpkg/";

/// With the separator that ends it: "a.whl!" of "a.whl!name".
std::string folder_of(std::string_view path) {
  if (path.ends_with('/')) path.remove_suffix(1);
  return std::string(path.substr(0, path.find_last_of("/!") + 1));
}

std::size_t key_of_path(const std::string& path) { return std::hash<std::string>()(normal_label(path)); }

/// The value of a line such as "Version: 1.2".
std::optional<std::string> header_value(std::string_view line, std::string_view key) {
  if (!line.starts_with(key)) return std::nullopt;
  return std::string(trim(line.substr(key.size())));
}

bool is_in_folder(std::string_view path, std::string_view folder) { return folder_of(path).ends_with(folder); }

}  // namespace

std::string normal_package_name(std::string_view name) {
  auto normal = to_lower(name);
  std::replace_if(
      normal.begin(), normal.end(), [](char letter) { return letter == '_' || letter == '.'; }, '-');
  return normal;
}

bool InstalledPackages::is_listing(std::string_view path) {
  if (path.ends_with(".json")) return is_in_folder(path, "conda-meta/") || path.ends_with("!info/index.json");
  if (path.ends_with(".list")) return is_in_folder(path, "var/lib/dpkg/info/");
  return path.ends_with(".dist-info/RECORD") || path.ends_with(".dist-info/METADATA") ||
         path.ends_with("var/lib/dpkg/status");
}

PackageName& InstalledPackages::package_at(const std::string& place) {
  auto& package = by_place_[place];
  if (package == nullptr) package = &packages_.emplace_back();
  return *package;
}

void InstalledPackages::add_file(const std::string& top, std::string_view name, const PackageName& package,
                                 const std::string& listing) {
  if (name.ends_with(".pyc") || name.ends_with(".h")) return;
  const auto label = top + std::string(name);
  const Belonging belonging{&package, is_test_file(name)};
  owners_[key_of_path(label)] = belonging;
  if (is_named_as_library(name)) libraries_.push_back({label, belonging, belonging.is_test ? "" : listing});
}

void InstalledPackages::add_python_listing(const std::string& path, const std::string& text) {
  const auto place = folder_of(path);
  const auto top = folder_of(place);
  auto& package = package_at(place);
  // An unpacked wheel has these files too, but no installer's name.
  if (is_in_site_packages(path) || (path.ends_with("RECORD") && text.find("/INSTALLER,") != std::string::npos))
    package.is_installed = true;
  if (top.ends_with('!')) archives_.emplace(top, &package);
  if (package.name.empty()) {
    const auto stem = place.substr(top.size(), place.rfind('.') - top.size());
    package.name = stem.substr(0, stem.find('-'));
    package.version = stem.substr(std::min(package.name.size() + 1, stem.size()));
  }
  package.site = top;
  if (path.ends_with("RECORD")) {
    // A package that another one bundles has often lost files on the way.
    const bool vouches = top.ends_with('!') || top.ends_with("-packages/");
    for (const auto& row : split(text, "\n"))
      add_file(top, row.starts_with('"') ? row.substr(1, row.find('"', 1) - 1) : row.substr(0, row.find(',')), package,
               vouches ? path : "");
    return;
  }
  for (const auto& line : split(text.substr(0, std::min(text.find("\n\n"), text.find("\r\n\r\n"))), "\n")) {
    if (auto name = header_value(line, "Name:")) package.name = std::move(*name);
    if (auto version = header_value(line, "Version:")) package.version = std::move(*version);
    const auto needed = header_value(line, "Requires-Dist:");
    if (needed && needed->find("extra", std::min(needed->find(';'), needed->size())) == std::string::npos)
      package.requirements.push_back(normal_package_name(needed->substr(0, needed->find_first_of(" ([<>=!~;@"))));
  }
}

void InstalledPackages::add_conda_listing(const std::string& path, const std::string& text) {
  const auto record = parse_shallow_json(text, path);
  // Other files are kept there too.
  if (!record.contains("name") || !record.contains("version")) return;
  const auto top = folder_of(folder_of(path));
  auto& package = package_at(path);
  try {
    package = {record.at("name"), record.at("version"), {}, is_in_folder(path, "conda-meta/")};
    for (const auto& needed : record.value("depends", std::vector<std::string>()))
      package.requirements.push_back(normal_package_name(needed.substr(0, needed.find(' '))));
    const auto files = record.value("files", std::vector<std::string>());
    // pip may have replaced a Python package since, and has then removed its RECORD too.
    const auto record_of_pip = std::find_if(
        files.begin(), files.end(), [](const std::string& file) { return file.ends_with(".dist-info/RECORD"); });
    if (record_of_pip != files.end()) records_of_conda_.insert(normal_label(top + *record_of_pip));
    for (const auto& file : files)
      add_file(top, file, package, record_of_pip == files.end() ? path : top + *record_of_pip);
  } catch (const nlohmann::json::exception& error) {
    throw InputError("not a conda package's record: {}", error.what());
  }
  // A .conda file keeps its record and its files in two tarballs.
  if (top.ends_with('!'))
    archives_[own_name(top.substr(0, top.size() - 1)).starts_with("info-") ? folder_of(top.substr(0, top.size() - 1))
                                                                           : top] = &package;
}

void InstalledPackages::add_dpkg_listing(const std::string& path, const std::string& text) {
  const auto top = path.substr(0, path.rfind(dpkg_folder));
  const auto package_named = [&](const std::string& name) -> PackageName& {
    auto& package = package_at(top + std::string(dpkg_folder) + name);
    package.name = name;
    package.is_installed = true;
    return package;
  };
  if (path.ends_with(".list")) {
    const auto name = last_name(path.substr(0, path.rfind('.')));
    const auto& package = package_named(name.substr(0, name.find(':')));
    for (const auto& file : split(text, "\n")) add_file(top, file.substr(1), package, "");
    return;
  }
  PackageName* current = nullptr;
  for (const auto& line : split(text, "\n")) {
    if (const auto name = header_value(line, "Package:")) current = &package_named(*name);
    if (auto version = header_value(line, "Version:"); version && current != nullptr) current->version = *version;
  }
}

void InstalledPackages::add_listing(const std::string& path, const Region& contents) {
  constexpr std::uint64_t longest = 256U << 20U;
  if (contents.size() > longest) throw InputError("a package's list of files has at most {} MiB", longest >> 20U);
  const auto text = contents.read_all();
  if (path.ends_with(".json")) {
    add_conda_listing(path, text);
  } else if (is_in_folder(path, ".dist-info/")) {
    add_python_listing(path, text);
  } else {
    add_dpkg_listing(path, text);
  }
}

void InstalledPackages::add_other_name(const std::string& label, const Belonging& belonging) {
  auto& known = owners_[key_of_path(label)];
  if (known.package == nullptr || (known.is_test && !belonging.is_test)) known = belonging;
}

void InstalledPackages::add_folder(const std::string& label, const PackageName& package) {
  folders_.try_emplace(normal_label(label), &package);
}

Belonging InstalledPackages::belonging_of(const std::string& label) const {
  if (const auto owner = owners_.find(key_of_path(label)); owner != owners_.end()) return owner->second;
  const auto normal = normal_label(label);
  if (const auto folder = find_at_or_above(folders_, normal); folder != folders_.end())
    return {folder->second, is_test_file(normal.substr(folder->first.size()))};
  for (auto end = label.rfind('!'); end != std::string::npos && end > 0; end = label.rfind('!', end - 1)) {
    if (const auto archive = archives_.find(label.substr(0, end + 1)); archive != archives_.end())
      return {archive->second, is_test_file(label.substr(end + 1))};
  }
  return {};
}

std::vector<ListedLibrary> InstalledPackages::take_listed_libraries() {
  // Conda moves files about, and leaves pip's list as it was.
  for (auto& each : libraries_) {
    if (!each.belonging.package->site.empty() && records_of_conda_.contains(normal_label(each.listing)))
      each.listing.clear();
  }
  return std::exchange(libraries_, {});
}

}  // namespace cuda_portable
