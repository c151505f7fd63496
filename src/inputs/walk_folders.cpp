// The part of the walk that goes through folders on disk.
#include <algorithm>

#include "compat/libraries.hpp"
#include "inputs/dependencies.hpp"
#include "inputs/file_kinds.hpp"
#include "inputs/links.hpp"
#include "inputs/squashfs.hpp"
#include "inputs/walker.hpp"
#include "os/platform.hpp"
#include "support/paths.hpp"

namespace cuda_portable {
namespace {

constexpr std::string_view deps_in_package =
    "--deps cannot follow libraries from inside a package. Install it, and give the folder";

/// The kernel's, where the root is a running system's.
bool is_virtual_folder(const std::string& name) { return name == "proc" || name == "sys" || name == "dev"; }

}  // namespace

bool InputWalker::is_new(const fs::path& path, const std::string& label) {
  const auto identity = identity_of(path);
  if (!identity) return true;
  const auto [entry, is_first] = met_as_.try_emplace(*identity, walks_, label);
  if (entry->second.first != walks_) met_known_files_ = true;
  is_first ? tree_.add(label) : tree_.add_link(label, entry->second.second);
  return is_first;
}

void InputWalker::walk_top(const fs::path& path, Place place) {
  Top top{path, place.label};
  if (place.was_named && is_system_root(path)) place.is_in_system = true;
  if (place.is_in_system) add_root({place.label});
  walk_path(path, place, top);
  // NOLINTNEXTLINE(modernize-loop-convert): following a link adds more
  for (std::size_t index = 0; index < top.links.size(); ++index) {
    const auto link = top.links[index];
    guarded(link.second, [&] { follow_link(link.first, link.second, top); });
  }
  const auto prefix = normal_label(top.label);
  for (const auto& [file, link] : tree_.claim_linked_files(prefix)) {
    const auto source = path / fs::path(file.substr(prefix.size())).relative_path();
    std::error_code missing;
    if (fs::exists(source, missing) && is_new(source, link)) walk_path(source, place.inner(link), top);
  }
}

void InputWalker::walk_path(const fs::path& path, const Place& place, Top& top) {
  guarded(place, [&] {
    std::error_code missing;
    if (!fs::is_directory(path, missing)) return walk_file(path, place, top);
    const auto images = find_images_in_folder(path);
    images.empty() ? walk_folder(path, place, top) : walk_images(images, place);
  });
}

void InputWalker::walk_folder(const fs::path& folder, const Place& place, Top& top) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.insert(entry.path().filename().string());
  std::error_code missing;
  const bool is_top = folder == top.path;
  if (options_.passes_over_caches && !is_top) {
    const bool is_in_conda_prefix = fs::exists(folder / "../conda-meta", missing);
    const bool holds_others = is_in_conda_prefix && !place.is_in_system && folder == top.path / "envs";
    if (holds_others || is_download_cache(path_text(folder), names, is_in_conda_prefix))
      return tree_.put_aside(place.label);
  }
  for (const auto& name : names) {
    const auto path = folder / name;
    const auto inner = place.inner(path_text(fs::path(place.label) / name));
    if (excludes(inner.label) || (is_top && place.is_in_system && is_virtual_folder(name))) continue;
    const auto type = fs::symlink_status(path, missing).type();
    // Python imports nothing from a project's hidden folders, or from an environment that lies in it.
    const bool is_beside_imports =
        top.label != input_ && !place.is_in_system && type == fs::file_type::directory &&
        ((is_top && name.starts_with('.') && name != ".libs") || fs::exists(path / "pyvenv.cfg", missing));
    if (type == fs::file_type::symlink) top.links.emplace_back(path, inner);
    if ((type == fs::file_type::regular || type == fs::file_type::directory) && !is_beside_imports &&
        is_new(path, inner.label))
      walk_path(path, inner, top);
  }
}

void InputWalker::follow_link(const fs::path& link, const Place& place, Top& top) {
  std::error_code missing;
  const auto text = fs::read_symlink(link);
  // A folder may be a system's root without looking like one.
  if (place.is_in_system || (text.is_absolute() && fs::exists(top.path / text.relative_path(), missing)))
    return tree_.add_link(place.label, link_destination(top.label, place.label, path_text(text)));
  if ((fs::is_regular_file(link, missing) || fs::is_directory(link, missing)) && is_new(link, place.label))
    walk_path(link, place, top);
}

void InputWalker::walk_file(const fs::path& path, const Place& place, const Top& top) {
  const auto bytes = Region::open(path.string());
  UnpackBudget budget(bytes.size());
  if (const auto offset = place.was_named ? find_squashfs(bytes) : std::nullopt) {
    if (options_.follow_dependencies) throw InputError("{}", deps_in_package);
    options_.on_progress("Unpacking " + path.filename().string());
    const UnpackedSquashfs image(path.string(), *offset, budget);
    const auto known = met_as_;
    walk_top(image.root(), {place.label + "!/", false, 1, true});
    // Later files may get the inodes of these.
    met_as_ = known;
    return;
  }
  if (!options_.follow_dependencies) return walk_bytes(bytes, place, budget);
  const auto start = bytes.read_at_most(0, format_probe_bytes);
  const auto dependencies =
      ElfFile::matches(start)
          ? find_dependencies(path.string(),
                              {place.is_in_system, place.is_in_system ? top.path.string() : "", place.is_in_system})
          : Dependencies();
  walk_bytes(bytes, place, budget, dependencies);
  if (place.was_named && starts_with_package(start)) throw InputError("{}", deps_in_package);
  walk_dependencies(path.string(), dependencies);
}

void InputWalker::walk_dependencies(const std::string& path, const Dependencies& dependencies) {
  for (const auto& library : dependencies.found) {
    if (excludes(library) || !is_new(library, library)) continue;
    guarded({library}, [&] {
      const auto found = Region::open(library);
      UnpackBudget budget(found.size());
      walk_bytes(found, {library}, budget);
    });
  }
  for (const auto& name : dependencies.missing) {
    if (!is_driver_library(name)) {
      const auto cause = fmt::format("{}: needs {}, which was not found. Set LD_LIBRARY_PATH", path, name);
      visitor_.on_gap(tree_.gaps.unreadable.emplace_back(UnreadableFile{name, cause}), true);
    }
  }
}

}  // namespace cuda_portable
