#include "shipped/software.hpp"

#include <algorithm>
#include <utility>

#include "compat/package_facts.hpp"
#include "inputs/file_kinds.hpp"
#include "os/patterns.hpp"
#include "os/platform.hpp"
#include "support/paths.hpp"

namespace cuda_portable {
namespace {

std::size_t end_of_names(const std::string& path, std::size_t from, int names) {
  auto end = from;
  for (; names > 0 && path.find('/', end + 1) != std::string::npos; --names) end = path.find('/', end + 1);
  return end;
}

std::size_t input_length(const std::string& path, const std::vector<std::string>& inputs) {
  std::size_t longest = 0;
  for (const auto& input : inputs) {
    if (path.starts_with(input)) longest = std::max(longest, input.size());
  }
  return longest;
}

std::vector<std::string> find_requirements_not_judged(const PackageName& package,
                                                      const std::vector<PackageContents>& all) {
  std::set<std::string> names;
  for (const auto& name : package.requirements) {
    if (!package.is_installed && matches_any(name, package_facts().requirements_with_gpu_code)) names.insert(name);
  }
  if (names.empty()) return {};
  for (const auto& other : all) names.erase(normal_package_name(other.id.name));
  return {names.begin(), names.end()};
}

/// Single images that stand alike with every machine become one file.
void add_folding_stores(PackageFile file, std::vector<PackageFile>& files) {
  const auto is_single_image = [](const PackageFile& each) {
    return each.is_store && each.parts.size() == 1 && each.parts[0].images.size() == 1 && each.needed.empty() &&
           each.soname.empty();
  };
  const auto twin =
      !is_single_image(file) ? files.end() : std::find_if(files.begin(), files.end(), [&](const PackageFile& other) {
        return is_single_image(other) && other.parts[0].outlook == file.parts[0].outlook && other.role == file.role;
      });
  if (twin == files.end()) return files.push_back(std::move(file));
  ++twin->files;
  twin->bytes += file.bytes;
  twin->parts.front().add_kernels(file.parts.front());
}

void move_into(PackageContents& package, PackageContents& file, bool is_test) {
  for (auto& each : file.files) {
    if (is_test) each.role = FileRole::not_run;
    add_folding_stores(std::move(each), package.files);
  }
  package.compilers.insert(package.compilers.end(), file.compilers.begin(), file.compilers.end());
  package.libraries.present.merge(file.libraries.present);
  package.libraries.linked.merge(file.libraries.linked);
  package.bytes += file.bytes;
  for (const auto& [users, bytes] : file.use) package.use[users] += bytes;
}

/// An environment's own packages hide those of the same name that it inherits.
bool is_shadowed(const PackageName& package, const InstalledPackages& installed,
                 const std::vector<std::string>& inputs) {
  if (package.site.empty() || input_length(package.site, inputs) > 0) return false;
  for (const auto& other : installed.all()) {
    if (&other == &package) break;
    if (!other.site.empty() && normal_package_name(other.name) == normal_package_name(package.name)) return true;
  }
  return false;
}

bool has_gpu_code(const PackageContents& package) {
  return !package.compilers.empty() ||
         std::any_of(package.files.begin(), package.files.end(), [](const auto& file) { return file.has_kernels; });
}

std::uint64_t bytes_of_own_code(const Package& package) {
  std::uint64_t bytes = 0;
  for (const auto& file : package.code.files) bytes += file.is_vendor_library ? 0 : file.bytes;
  return bytes;
}

}  // namespace

std::string name_of_place(const std::string& place) {
  if (const auto root = place.rfind("!/"); root != std::string::npos && !is_in_site_packages(place))
    return place.substr(root + 1);
  const auto path = fs::absolute(place).lexically_normal();
  return own_name(path_text(path.has_filename() ? path : path.parent_path()));
}

std::string place_of_loose_file(const std::string& path, const std::vector<std::string>& inputs) {
  if (is_in_site_packages(path)) return path.substr(0, end_of_names(path, path.rfind("-packages/"), 2));
  auto root = path.rfind("!/");
  auto input = path.substr(0, input_length(path, inputs));
  if (root != std::string::npos) {
    ++root;
  } else if (path.find('!', input.size()) != std::string::npos) {
    return path.substr(0, path.find('!', input.size()));
  } else if (is_system_root(input)) {
    root = input.size() - (input.ends_with('/') ? 1 : 0);
  } else {
    return input;
  }
  return path.substr(0, std::max(root + 1, end_of_names(path, root, path.substr(root).starts_with("/usr/") ? 3 : 2)));
}

void SoftwareCollector::add(const DeviceCode& code) {
  const auto& binary = code.binary();
  auto& own = files_.emplace_back(binary.path, PackageContents()).second;
  own.bytes = binary.device_code_bytes();
  if (binary.format == "elf") {
    own.libraries.present.insert(own_name(binary.path));
    if (!binary.dynamic.soname.empty()) own.libraries.present.insert(binary.dynamic.soname);
    own.libraries.linked.insert(binary.dynamic.needed.begin(), binary.dynamic.needed.end());
  }
  if (auto compiler = find_compiler(binary)) {
    own.compilers.push_back(std::move(*compiler));
  } else if (auto file = sketcher_.sketch(code, own.use); !file.parts.empty()) {
    own.files.push_back({std::move(file)});
  }
}

std::vector<PackageContents> SoftwareCollector::sort_into_packages(const Tree& tree,
                                                                   const std::vector<std::string>& inputs) {
  for (const auto& link : tree.links_to_binaries())
    files_.emplace_back(link, PackageContents()).second.libraries.present.insert(own_name(link));
  std::vector<PackageContents> all;
  std::map<std::tuple<const PackageName*, const Root*, std::string>, std::size_t> places;
  const auto contents_of = [&](const PackageName* listed, const Root* root,
                               const std::string& place) -> PackageContents& {
    const auto [entry, is_new] = places.try_emplace({listed, root, place}, all.size());
    if (is_new)
      all.push_back({listed == nullptr ? PackageName{name_of_place(place)} : *listed, listed != nullptr, root});
    return all[entry->second];
  };
  for (auto& [label, file] : std::exchange(files_, {})) {
    const auto [listed, is_test] = tree.packages.belonging_of(label);
    if (listed != nullptr && is_shadowed(*listed, tree.packages, inputs)) continue;
    move_into(contents_of(listed, tree.root_of(label), listed == nullptr ? place_of_loose_file(label, inputs) : ""),
              file, is_test);
  }
  std::map<const PackageName*, std::string> callers_of_nvvm;
  for (const auto& [label, sign] : tree.source_signs) {
    const auto [listed, is_test] = tree.packages.belonging_of(label);
    const bool is_python =
        listed != nullptr && (!listed->site.empty() || label.find("-packages/") != std::string::npos);
    if (!is_python || is_test || is_shadowed(*listed, tree.packages, inputs)) continue;
    ++contents_of(listed, tree.root_of(label), "").signs[sign];
    if (sign == SourceSign::calls_nvvm) callers_of_nvvm.emplace(listed, label);
  }
  for (const auto& [listed, label] : callers_of_nvvm) {
    auto& contents = contents_of(listed, tree.root_of(label), "");
    if (!contents.signs.contains(SourceSign::links_cubins))
      contents.files.push_back({{.path = label, .takes_ptx_from = "libnvvm"}});
  }
  for (const auto& package : tree.packages.all()) {
    if (!package.is_installed) contents_of(&package, tree.root_of(package.site), "");
  }
  return all;
}

std::vector<Package> arrange_packages(const std::vector<PackageContents>& all, const Tree& tree, const Policy& policy) {
  struct World {
    LibraryNames libraries;
    std::vector<BundledCompiler> compilers;
    int with_gpu_code = 0;
  };
  std::map<const Root*, World> worlds;
  for (const auto& each : all) {
    auto& world = worlds[each.root];
    world.libraries.present.insert(each.libraries.present.begin(), each.libraries.present.end());
    world.libraries.linked.insert(each.libraries.linked.begin(), each.libraries.linked.end());
    world.compilers.insert(world.compilers.end(), each.compilers.begin(), each.compilers.end());
    world.with_gpu_code += has_gpu_code(each) ? 1 : 0;
  }
  std::vector<Package> packages;
  for (const auto& each : all) {
    const auto& world = worlds.at(each.root);
    const bool is_alone = each.is_listed && !each.id.is_installed;
    auto code = arrange_package(
        each.files, each.compilers, each.signs,
        {each.is_listed, is_alone, world.with_gpu_code > 1, each.root != nullptr, &world.libraries, &world.compilers});
    const bool asks_nothing =
        std::all_of(code.files.begin(), code.files.end(), [](const PackageFile& file) { return file.parts.empty(); });
    if (code.kind == GpuCode::none && asks_nothing && !is_alone) continue;
    packages.push_back({each.id, std::move(code), each.root, find_requirements_not_judged(each.id, all), false,
                        is_alone && policy.requires_gpu_code});
  }
  const auto counts = [](const Package& each) { return each.must_have_gpu_code || each.code.kind != GpuCode::none; };
  if (policy.requires_gpu_code && std::none_of(packages.begin(), packages.end(), counts))
    packages.push_back({{"the input"}, {}, nullptr, {}, false, true});
  std::stable_sort(packages.begin(), packages.end(), [](const Package& left, const Package& right) {
    return std::pair(bytes_of_own_code(left), left.bytes()) > std::pair(bytes_of_own_code(right), right.bytes());
  });
  for (const auto& root : tree.roots) {
    if (root.is_absent || !root.requirements.empty()) packages.push_back({{root.name}, {}, &root, {}, true});
  }
  return packages;
}

CodeUse measure_use(const std::vector<PackageContents>& all, const std::vector<Gpu>& gpus) {
  CodeUse use;
  for (const auto& package : all) {
    use.bytes += package.bytes;
    for (const auto& entry : package.use) {
      if (std::none_of(gpus.begin(), gpus.end(), [&](const Gpu& gpu) { return entry.first.contains(gpu.sm); }))
        use.unused_bytes += entry.second;
    }
  }
  return use;
}

}  // namespace cuda_portable
