#include "assess/package_code.hpp"

#include <algorithm>
#include <unordered_set>

#include "assess/run_time_needs.hpp"
#include "compat/libraries.hpp"
#include "compat/package_facts.hpp"
#include "os/patterns.hpp"

namespace cuda_portable {
namespace {

bool is_nvidia_library(const std::string& name) {
  return is_vendor_library(name) || matches_any(library_name(name), package_facts().cuda_runtime_libraries);
}

/// Where other code of the package needs less, and is not just a small helper beside it.
void mark_plug_ins(std::vector<PackageFile>& files, const LibraryNames& libraries, const PackageContext& context) {
  const auto foreign = [](const PackageFile& file) {
    std::set<std::string> names;
    for (const auto& name : file.missing) {
      if (!is_nvidia_library(name) && !matches_any(library_name(name), package_facts().framework_libraries))
        names.insert(name);
    }
    return names;
  };
  for (auto& file : files) {
    const auto name = own_name(file.path);
    const auto lacks = foreign(file);
    // What a lone wheel's Python modules link comes with its requirements.
    const bool is_module = name.find(".cpython-") != std::string::npos || name.find(".abi3.") != std::string::npos;
    if (file.role != FileRole::required || lacks.empty() || (context.is_alone && is_module) ||
        libraries.linked.contains(name) || libraries.linked.contains(file.soname)) {
      continue;
    }
    std::uint64_t rest = 0;
    for (const auto& other : files) {
      const auto less = foreign(other);
      if (other.role == FileRole::required && other.has_kernels && !other.is_vendor_library && !other.is_store &&
          less.size() < lacks.size() && std::includes(lacks.begin(), lacks.end(), less.begin(), less.end())) {
        rest += other.bytes;
      }
    }
    if (rest * 2 >= file.bytes) file.role = FileRole::plug_in;
  }
}

std::string without_numbers(std::string_view path) {
  std::string plain;
  for (const char letter : path) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (!is_digit && !(plain.ends_with('#') && (letter == '.' || letter == '_'))) plain += letter;
    if (is_digit && !plain.ends_with('#')) plain += '#';
  }
  return plain;
}

/// Builds for two toolkits have families in common; builds for two GPUs, most of their kernels.
bool are_builds_of_one_library(const PackageFile& left, const PackageFile& right) {
  if (left.is_vendor_library || right.is_vendor_library || !left.has_kernels) return left.toolkit != right.toolkit;
  const bool by_family = left.toolkit != right.toolkit;
  const auto keys = [&](const PackageFile& file) {
    std::unordered_set<std::size_t> all;
    for (const auto& part : file.parts) {
      for (const auto& [family, hashes] : part.families) {
        if (by_family) all.insert(std::hash<std::string>()(family));
        if (!by_family) all.insert(hashes.begin(), hashes.end());
      }
    }
    return all;
  };
  const auto ours = keys(left);
  const auto theirs = keys(right);
  const auto shared = std::count_if(ours.begin(), ours.end(), [&](std::size_t key) { return theirs.contains(key); });
  return static_cast<std::size_t>(shared) * 2 > std::min(ours.size(), theirs.size());
}

std::vector<std::vector<std::size_t>> find_alternatives(const std::vector<PackageFile>& files) {
  std::vector<std::vector<std::size_t>> groups;
  std::multimap<std::string, std::size_t> groups_by_pattern;
  for (std::size_t index = 0; index < files.size(); ++index) {
    const auto& file = files[index];
    if (file.role == FileRole::not_run) continue;
    const auto pattern = without_numbers(file.path);
    const auto [first, last] = groups_by_pattern.equal_range(pattern);
    const auto match = file.is_store ? last : std::find_if(first, last, [&](const auto& group) {
      return are_builds_of_one_library(files[groups[group.second].front()], file);
    });
    if (match != last) {
      groups[match->second].push_back(index);
      continue;
    }
    if (!file.is_store) groups_by_pattern.emplace(pattern, groups.size());
    groups.push_back({index});
  }
  return groups;
}

/// With its requirements installed beside it, a package can load only the builds whose CUDA libraries are there.
void drop_builds_for_absent_runtimes(const std::vector<PackageFile>& files, std::vector<std::size_t>& group) {
  const auto lacks_runtime = [&](std::size_t index) {
    return std::any_of(files[index].missing.begin(), files[index].missing.end(), is_nvidia_library);
  };
  if (!std::all_of(group.begin(), group.end(), lacks_runtime)) std::erase_if(group, lacks_runtime);
}

}  // namespace

std::string_view name_of(GpuCode kind) {
  return kind == GpuCode::none ? "none" : kind == GpuCode::source ? "source" : "shipped";
}

PackageCode arrange_package(std::vector<PackageFile> files, std::vector<BundledCompiler> compilers,
                            const SourceSigns& signs, const PackageContext& context) {
  const auto& libraries = *context.libraries;
  std::erase_if(compilers, [](const BundledCompiler& each) { return each.makes_only_ptx(); });
  const auto is_special = [](const FileSketch& file) {
    return matches_any(library_name(file.path), package_facts().special_purpose_libraries);
  };
  const bool has_other_code =
      context.has_company || !compilers.empty() ||
      std::any_of(files.begin(), files.end(), [&](const auto& file) { return file.has_kernels && !is_special(file); });
  const bool runs_something =
      context.has_company || !compilers.empty() ||
      std::any_of(files.begin(), files.end(), [](const auto& file) { return file.has_kernels && !file.is_link_input; });
  PackageCode package{std::move(files), {}, std::move(compilers)};
  for (auto& file : package.files) {
    for (const auto& name : file.needed) {
      if (!libraries.present.contains(name) && !is_driver_library(name) &&
          !matches_any(name, package_facts().system_libraries)) {
        file.missing.push_back(name);
      }
    }
    if (file.role == FileRole::not_run) continue;
    if ((has_other_code && is_special(file)) || matches_any(file.path, package_facts().optional_modules))
      file.role = FileRole::special_purpose;
    if (context.is_listed && file.is_link_input && (runs_something || !file.has_kernels)) file.role = FileRole::not_run;
  }
  mark_plug_ins(package.files, libraries, context);
  add_needs_at_run_time(package, signs, context);
  package.alternatives = find_alternatives(package.files);
  if (!context.is_alone) {
    for (auto& group : package.alternatives) drop_builds_for_absent_runtimes(package.files, group);
  }
  return package;
}

std::string Package::describe() const {
  const bool needs_place = root != nullptr && root->has_siblings && !is_image;
  return id.describe() + (needs_place ? " in " + root->name : "");
}

std::uint64_t Package::bytes() const {
  std::uint64_t all = 0;
  for (const auto& file : code.files) all += file.has_kernels ? file.bytes : 0;
  return all;
}

}  // namespace cuda_portable
