// The part of the walk that goes through archives and container images, which can be read only from start to end.
#include <algorithm>

#include "compat/container_rules.hpp"
#include "inputs/environment.hpp"
#include "inputs/file_kinds.hpp"
#include "inputs/links.hpp"
#include "inputs/walker.hpp"
#include "support/paths.hpp"

namespace cuda_portable {
namespace {

bool is_worth_unpacking(const std::string& label, std::string_view start) {
  return is_binary_format(start) || starts_with_package(start) || describe_unread_kind(label, start) ||
         InstalledPackages::is_listing(label) || adds_to_import_path(label) || is_named_as_library(label) ||
         is_named_as_wheel(label);
}

}  // namespace

/// Enters a member in the tree, and gives whether to read it now.
bool InputWalker::admit(const Member& member, const std::string& prefix) {
  const auto inside = normal_path("/" + member.name);
  const auto label = prefix + inside;
  const bool is_excluded = excludes(prefix + member.name);
  if (member.kind == MemberKind::hard_link && !is_excluded) {
    tree_.add_link(label, link_destination(prefix, label, "/" + member.target));
  } else if (!member.target.empty() && !is_excluded) {
    tree_.add_link(label, link_destination(prefix, label, member.target));
  }
  tree_.add(label);
  if (const auto end = options_.passes_over_caches ? find_possible_cache(inside) : 0) {
    tree_.put_aside(prefix + inside.substr(0, end), inside.substr(end + 1, inside.find('/', end + 1) - end - 1));
    return false;
  }
  // Its bytes may be those of a hard link that is not excluded.
  if (is_excluded && member.kind == MemberKind::file) tree_.put_aside(label);
  return !is_excluded;
}

PackageVisitor InputWalker::member_visitor(const Place& archive, UnpackBudget& budget,
                                           const std::function<std::string(const std::string&)>& label_of) {
  const auto place_of = [archive, label_of](const std::string& name) {
    auto place = archive.inner(label_of(name));
    ++place.depth;
    return place;
  };
  return {{},
          [this, label_of, is_software = !archive.is_incidental](const std::string& name, std::string_view start) {
            const auto label = label_of(name);
            if (is_software) tree_.note_source(label, start);
            return is_worth_unpacking(label, start);
          },
          [this, place_of, &budget](const std::string& name, const Region& contents) {
            const auto place = place_of(name);
            guarded(place, [&] { walk_bytes(contents, place, budget); });
          },
          [this, place_of](const std::string& name, const std::string& cause) { report(place_of(name), cause); },
          !archive.is_incidental};
}

/// What a folder is, and which links lead into it, shows only at the end. So what may be a cache is put aside, and a
/// second pass fetches what turns out to be needed.
void InputWalker::walk_members(const Place& archive, UnpackBudget& budget, const Pass& pass) {
  const auto prefix = archive.label + "!";
  auto first = member_visitor(archive, budget, [&](const std::string& name) { return prefix + name; });
  first.admits = [&](const Member& member) { return admit(member, prefix); };
  pass(first);

  std::map<std::string, std::string> needed;
  for (const auto& [folder, children] : tree_.aside()) {
    if (!folder.starts_with(prefix + "/") || children.contains("")) continue;
    const auto is_beside = [&, &folder = folder](const char* name) {
      return tree_.fate_of(leading_folders(folder) + name).has_value();
    };
    if (!is_download_cache(folder, children, is_beside("conda-meta") || is_beside("envs"))) needed[folder] = folder;
  }
  for (const auto& [folder, same] : needed) tree_.take_back(folder);
  needed.merge(tree_.claim_linked_files(prefix));
  if (needed.empty()) return;
  const auto label_of = [&](const std::string& name) {
    const auto label = normal_label(prefix + name);
    const auto found = find_at_or_above(needed, label);
    if (found == needed.end()) return std::string();
    auto other = found->second + label.substr(found->first.size());
    return archive.is_in_system ? other : other.erase(prefix.size(), 1);
  };
  auto second = member_visitor(archive, budget, label_of);
  second.admits = [&](const Member& member) {
    const auto label = label_of(member.name);
    if (!label.empty()) tree_.add(label);
    return !label.empty() && !excludes(label);
  };
  pass(second);
}

void InputWalker::walk_images(const std::vector<ContainerImage>& images, const Place& place) {
  std::set<std::string> cpus;
  std::set<std::string> names;
  const auto is_present = [](const ContainerImage& image) { return !image.is_absent; };
  const bool has_several = std::count_if(images.begin(), images.end(), is_present) > 1;
  for (const auto& image : images) {
    if (!image.is_absent) cpus.insert(image.cpu);
  }
  for (std::size_t index = 0; index < images.size(); ++index) {
    const auto& image = images[index];
    auto name = image.name;
    if (has_several && (name.empty() || !names.insert(name).second))
      name += (name.empty() ? "" : " ") + std::to_string(index + 1);
    auto inner = place.inner(place.label + (has_several ? "!" + name : ""));
    inner.is_in_system = true;
    add_root({inner.label + "!/", name, has_several, image.is_absent, image.cpu, cpus,
              find_container_requirements(image.environment)});
    std::uint64_t bytes = 0;
    for (const auto& layer : image.layers) bytes += layer.bytes.size();
    UnpackBudget budget(bytes);
    guarded(inner, [&] {
      walk_members(inner, budget, [&](const PackageVisitor& visitor) { read_image(image, budget, visitor); });
    });
  }
}

void InputWalker::walk_archive(const Region& bytes, Place place, UnpackBudget& budget) {
  // What a system or an environment keeps in archives is not installed, and its test data may be damaged on purpose.
  if (!place.was_named && (place.is_in_system || is_in_site_packages(place.label) || !is_named_as_package(place.label)))
    place.is_incidental = true;
  place.is_mere_data |= place.is_incidental && is_named_as_data(place.label);
  guarded(place, [&] {
    if (place.depth == max_package_nesting)
      throw InputError("archives are nested past the limit of {}", max_package_nesting);
    if (const auto images = place.is_incidental ? std::vector<ContainerImage>() : find_images_in_archive(bytes);
        !images.empty())
      return walk_images(images, place);
    place.is_in_system = false;
    walk_members(place, budget, [&](const PackageVisitor& visitor) { read_package(bytes, budget, visitor); });
    // As `docker export` writes.
    if (!place.is_incidental && tree_.fate_of(place.label + "!/etc/os-release")) add_root({place.label + "!/"});
  });
}

}  // namespace cuda_portable
