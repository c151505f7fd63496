#include "inputs/walker.hpp"

#include <algorithm>

#include "compat/container_rules.hpp"
#include "compat/libraries.hpp"
#include "inputs/environment.hpp"
#include "inputs/file_kinds.hpp"
#include "os/nameless_file.hpp"
#include "os/patterns.hpp"
#include "os/platform.hpp"
#include "support/paths.hpp"

namespace cuda_portable {
namespace {

bool is_archive(std::string_view start) {
  return is_debian_package(start) || (!is_binary_format(start) && starts_with_package(start));
}

/// NVIDIA's container toolkit puts this folder on the library path where the host's driver is older.
void note_compat_package(const std::string& label, Root& root) {
  if (!matches_pattern(label, "*/usr/local/cuda*/compat/*libcuda.so.*.*")) return;
  if (const auto driver = Version::parse(label.substr(label.rfind(".so.") + 4)))
    root.compat_cuda = std::max(root.compat_cuda, cuda_of_driver(*driver));
}

}  // namespace

std::string label_of_input(const std::string& path) {
  return path == "-" ? standard_input_name : with_forward_slashes(path);
}

InputWalker::InputWalker(InputOptions options, InputVisitor visitor, Tree& tree)
    : options_(std::move(options)), visitor_(std::move(visitor)), tree_(tree) {
  if (options_.follow_dependencies) require_linux("--deps", "it looks for libraries where Linux's loader does");
  for (auto& pattern : options_.excluded) pattern = with_forward_slashes(pattern);
}

InputWalker::Place InputWalker::Place::inner(std::string inner_label) const {
  return {std::move(inner_label), false, depth, is_in_system, is_incidental, is_mere_data};
}

void InputWalker::begin(const std::string& label) {
  ++walks_;
  met_known_files_ = false;
  input_ = label;
}

bool InputWalker::walk(const std::string& path) {
  if (path == "-") {
    guarded({standard_input_name}, [&] { walk(read_standard_input(), standard_input_name); });
    return true;
  }
  begin(label_of_input(path));
  if (excludes(input_) || !is_new(input_, input_)) return false;
  walk_top(input_, {input_, true});
  guarded({input_}, [&] {
    for (const auto& site : find_inherited_sites(input_)) {
      if (is_new(site, path_text(site))) walk_top(site, {path_text(site)});
    }
  });
  follow_imports();
  account_for_libraries();
  options_.on_progress("");
  return true;
}

void InputWalker::walk(const Region& bytes, const std::string& label) {
  begin(label);
  UnpackBudget budget(bytes.size());
  guarded({label}, [&] { walk_bytes(bytes, {label, true}, budget); });
  follow_imports();
  account_for_libraries();
  options_.on_progress("");
}

void InputWalker::report(const Place& place, const std::string& cause) {
  if (place.is_mere_data) return;
  options_.on_progress("");
  auto& gaps = place.is_incidental ? tree_.gaps.not_read : tree_.gaps.unreadable;
  gaps.push_back(
      {place.label, cause.starts_with(place.label + ": ") ? cause : place.label + ": " + cause, place.is_incidental});
  visitor_.on_gap(gaps.back(), !place.is_incidental);
}

void InputWalker::guarded(const Place& place, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    report(place, "not enough memory to read it");
  } catch (const std::runtime_error& error) {
    report(place, error.what());
  }
}

bool InputWalker::excludes(const std::string& label) const {
  if (options_.excluded.empty()) return false;
  // The folders above the input are none of its business: `*test*` must not match them.
  auto inside = label == input_ ? own_name(label) : label.substr(label.starts_with(input_) ? input_.size() : 0);
  if (label != input_) inside.replace(0, inside.find_first_not_of("/!"), "/");
  return std::any_of(options_.excluded.begin(), options_.excluded.end(), [&](const std::string& pattern) {
    const bool may_spell_out_input = !pattern.starts_with('*') && pattern.find('/') < pattern.size() - 1;
    return is_excluded(inside, pattern) || (may_spell_out_input && is_excluded(label, pattern));
  });
}

Root& InputWalker::add_root(Root root) {
  if (root.name.empty()) root.name = own_name(normal_path(root.label.substr(0, root.label.rfind('!'))));
  return tree_.roots.emplace_back(std::move(root));
}

void InputWalker::walk_bytes(const Region& bytes, const Place& place, UnpackBudget& budget,
                             const Dependencies& libraries) {
  constexpr std::uint64_t longest_import_list = 16U << 20U;
  const auto& label = place.label;
  options_.on_progress("Reading " + own_name(label));
  if (!place.was_named && !place.is_incidental) {
    if (InstalledPackages::is_listing(label)) return tree_.packages.add_listing(label, bytes);
    // PyTorch's weights end in .pth too.
    if (adds_to_import_path(label) && bytes.size() < longest_import_list &&
        bytes.read_all().find('\0') == std::string::npos) {
      for (auto& path : read_import_paths(label, bytes.read_all())) imports_.push_back({label, std::move(path)});
      return;
    }
  }
  const auto start = bytes.read_at_most(0, format_probe_bytes);
  if (!place.is_incidental) tree_.note_source(label, start);
  if (is_archive(start)) return walk_archive(bytes, place, budget);
  const bool is_data = !place.was_named && (place.is_incidental || place.is_in_system || is_in_site_packages(label));
  if (const auto kind = describe_unread_kind(label, start)) {
    const auto cause =
        fmt::format("{}: is {}, which this tool does not read. Unpack it, and give the folder", label, *kind);
    if (place.was_named) throw InputError("{}", cause);
    if (place.is_mere_data || (is_data && is_named_as_data(label))) return;
    options_.on_progress("");
    return visitor_.on_gap(tree_.gaps.not_read.emplace_back(UnreadableFile{label, cause, is_data}), false);
  }
  if (is_binary_format(start)) return walk_binary(bytes, place, libraries);
  if (is_named_as_wheel(label) && !is_data)
    throw InputError("is {}, and no package", start.empty() ? "empty" : "not an archive");
  if (place.was_named) return walk_binary(bytes, place, libraries);
  if (!is_stand_in_for_library(start)) tree_.add(label, start.empty() ? Fate::empty : Fate::no_binary);
}

void InputWalker::walk_binary(const Region& bytes, const Place& place, const Dependencies& libraries) {
  const auto& label = place.label;
  tree_.add(label, Fate::read);
  if (!place.was_named && is_driver_library(own_name(label))) {
    for (auto& root : tree_.roots) {
      if (&root == tree_.root_of(label)) note_compat_package(label, root);
    }
    return;
  }
  if (place.depth > 0 && bytes.read_at_most(0, 8).starts_with("!<thin>"))
    throw InputError("a thin archive names files outside its package");
  Binary binary;
  try {
    binary = read_binary(bytes, label);
  } catch (const SectionWithoutContents&) {
    if (place.was_named) throw;
    return;
  }
  options_.on_progress("");
  binary.libraries = libraries;
  binary.is_packaged = place.depth > 0;
  if (options_.scan) scan_for_containers(binary, options_.on_progress);
  visitor_.on_binary(std::move(binary), place.was_named);
}

}  // namespace cuda_portable
