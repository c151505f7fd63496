// The end of a walk: what the input's own lists name is fetched, or else is a gap.
#include <utility>

#include "inputs/links.hpp"
#include "inputs/walker.hpp"
#include "os/platform.hpp"
#include "support/paths.hpp"

namespace cuda_portable {

bool InputWalker::is_on_this_machine(const std::string& label) const {
  std::error_code missing;
  return tree_.root_of(label) == nullptr && fs::exists(leading_folders(label) + ".", missing);
}

void InputWalker::follow_imports() {
  while (!imports_.empty()) {
    for (const auto& import : std::exchange(imports_, {})) guarded({import.file}, [&] { follow_import(import); });
  }
}

void InputWalker::follow_import(const Import& import) {
  const auto* root = tree_.root_of(import.file);
  const bool is_here = is_on_this_machine(import.file);
  const auto top = root != nullptr ? normal_label(root->label) : import.file.substr(0, import.file.rfind('!') + 1);
  auto label = is_here ? path_text((fs::path(leading_folders(import.file)) / import.path).lexically_normal())
                       : link_destination(top, normal_label(import.file), import.path);
  if (excludes(label)) return;
  const auto is_there = [&](const std::string& each) {
    std::error_code missing;
    return is_here ? fs::exists(each, missing) : tree_.fate_of(each).has_value();
  };
  const auto* package = tree_.packages.belonging_of(import.file).package;
  if (is_there(label)) {
    if (package != nullptr) tree_.packages.add_folder(label, *package);
    if (is_here && is_new(label, label)) walk_top(label, {label});
    return;
  }
  // A finder names a module without its ending, and may name a build folder that it would make again.
  const bool is_lost = !import.file.ends_with(".py") || !is_there(leading_folders(normal_path(label)) + ".");
  if (is_lost && package != nullptr)
    throw InputError("{} is installed from {}, which is not there", package->describe(), import.path);
}

void InputWalker::account_for_libraries() {
  for (const auto& [label, belonging, listing] : tree_.packages.take_listed_libraries()) {
    if (const auto file = tree_.follow(label)) tree_.packages.add_other_name(*file, belonging);
    if (listing.empty() || !tree_.fate_of(listing) || excludes(label)) continue;
    std::error_code missing;
    // A list may name files outside the folder that was given.
    if (!tree_.fate_of(label) && is_on_this_machine(label) && fs::exists(label, missing) && is_new(label, label))
      walk_top(label, {label});
    const auto fate = tree_.fate_of(label);
    if (fate == Fate::read || fate == Fate::seen) continue;
    report({label}, fmt::format("{} lists this library, but it is {}", belonging.package->describe(),
                                !fate                 ? "missing"
                                : fate == Fate::empty ? "empty"
                                                      : "not a binary"));
  }
}

}  // namespace cuda_portable
