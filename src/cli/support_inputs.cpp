#include "cli/support_inputs.hpp"

#include <algorithm>

#include "inputs/file_kinds.hpp"
#include "shipped/wheel_memory.hpp"

namespace cuda_portable {

SupportInputs::SupportInputs(InputOptions input_options, SketchScope wanted)
    : options(std::move(input_options)), scope(std::move(wanted)) {
  options.passes_over_caches = true;
  options.on_progress = terminal_progress();
}

void SupportInputs::add_wheel(const std::string& key, const std::string& label, const std::function<Region()>& fetch) {
  const bool is_remembered = !key.empty() && options.excluded.empty();
  auto found = is_remembered ? recall_wheel(key, label, scope) : std::nullopt;
  if (!found) {
    // The next question may be about any GPU.
    auto wide = scope;
    for (const auto& each : facts().architectures) {
      if (is_remembered) wide.capabilities.insert(each.sm);
    }
    Tree own;
    SoftwareCollector collector(wide);
    const auto collect = [&](Binary binary, bool /*was_named*/) {
      collector.add(DeviceCode(std::move(binary), options.on_progress));
    };
    InputWalker(options, {collect, print_gap}, own).walk(fetch(), label);
    found = collector.sort_into_packages(own, {label});
    for (auto& package : *found) package.root = nullptr;
    const auto is_listed = [](const PackageContents& package) { return package.is_listed; };
    if (is_remembered && own.gaps.unreadable.empty() && own.gaps.not_read.empty() &&
        std::all_of(found->begin(), found->end(), is_listed))
      remember_wheel(key, label, wide, *found);
    tree.gaps.add(own.gaps);
  }
  std::move(found->begin(), found->end(), std::back_inserter(contents));
}

void SupportInputs::add_paths(const std::vector<std::string>& paths) {
  std::vector<std::string> others;
  std::set<std::optional<FileIdentity>> wheels;
  for (const auto& path : paths) {
    std::error_code missing;
    const bool is_wheel = path.ends_with(".whl") && options.excluded.empty() && fs::is_regular_file(path, missing);
    if (!is_wheel) others.push_back(path);
    if (is_wheel && wheels.insert(identity_of(path)).second)
      add_wheel(key_of_wheel(path), label_of_input(path), [&] { return Region::open(path); });
  }
  if (others.empty()) return;
  SoftwareCollector collector(scope);
  const auto collect = [&](const DeviceCode& code, bool /*was_named*/) {
    collector.add(code);
    return true;
  };
  for_each_binary(others, options, tree, collect, [](const std::string&) {});
  std::transform(others.begin(), others.end(), others.begin(), label_of_input);
  for (auto& package : collector.sort_into_packages(tree, others)) contents.push_back(std::move(package));
}

void SupportInputs::add_resolved(const Pip& pip, const std::vector<ResolvedWheel>& wheels) {
  const auto first = contents.size();
  for (const auto& wheel : wheels)
    add_wheel(wheel.sha256, wheel.file_name(), [&] { return Region::open(pip.download(wheel).string()); });
  for (auto index = first; index < contents.size(); ++index) contents[index].id.is_installed = true;
}

}  // namespace cuda_portable
