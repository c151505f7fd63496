#include "predict/device_code.hpp"

#include <algorithm>

#include "binary/empty_launches.hpp"
#include "compat/libraries.hpp"
#include "os/files.hpp"
#include "os/patterns.hpp"
#include "predict/links.hpp"
#include "predict/prediction.hpp"
#include "support/error.hpp"

namespace cuda_portable {
namespace {

std::optional<Version> find_toolkit(const Object& object) {
  std::optional<Version> newest;
  // One cubin of each make is enough: reading all of them would mean unpacking the whole file.
  std::map<std::pair<int, bool>, const Image*> samples;
  // Code kept as data may come from any toolkit, and says nothing of the runtime beside it.
  const auto is_data = [](const Container& container) { return container.role == ContainerRole::embedded; };
  const bool is_all_data = std::all_of(object.containers.begin(), object.containers.end(), is_data);
  for (const auto& container : object.containers) {
    if (is_data(container) && !is_all_data) continue;
    for (const auto& image : container.images) {
      if (image.name.kind == ImageKind::ptx) newest = std::max(newest, toolkit_of_ptx(image.version()));
      if (image.name.kind != ImageKind::cubin || !image.is_readable()) continue;
      auto& sample = samples[{image.version_minor, image.name.sm >= 100}];
      if (sample == nullptr || image.unpacked_size < sample->unpacked_size) sample = &image;
    }
  }
  for (const auto& [make, image] : samples) newest = std::max(newest, read_cubin_toolkit(*image));
  return newest;
}

bool share_a_kernel(const KernelNames& left, const KernelNames& right) {
  return std::any_of(left.begin(), left.end(),
                     [&](const std::string& name) { return std::binary_search(right.begin(), right.end(), name); });
}

}  // namespace

template <typename Read>
auto DeviceCode::with_path_in_errors(const Read& read) const {
  try {
    return read();
  } catch (const InputError& error) {
    throw InputError("{}: {}", binary_.path, error.what());
  }
}

bool is_for_one_capability(const Container& container) {
  return std::all_of(container.images.begin(), container.images.end(),
                     [&](const Image& image) { return image.name.sm == container.images.front().name.sm; });
}

bool is_suffixed(const Container& container) {
  return std::all_of(container.images.begin(), container.images.end(),
                     [](const Image& image) { return image.name.suffix != Suffix::none; });
}

bool is_for_several_generations(const Container& container) {
  const auto& images = container.images;
  return container.role != ContainerRole::embedded &&
         std::any_of(images.begin(), images.end(),
                     [&](const Image& image) { return image.name.sm / 10 != images.front().name.sm / 10; });
}

DeviceCode::DeviceCode(Binary binary, OnProgress on_progress)
    : binary_(std::move(binary)), on_progress_(std::move(on_progress)), is_vendor_library_(is_vendors(binary_)) {
  const auto named = binary_.containers();
  const bool needs_no_scan = is_vendor_library() && std::any_of(named.begin(), named.end(), [&](const Container* each) {
                               return is_for_several_generations(*each) && has_kernels(*each);
                             });
  if (!needs_no_scan) {
    // The scan moves the containers that these are keyed by.
    kernel_names_.clear();
    image_kernel_names_.clear();
    with_path_in_errors([&] {
      scan_for_containers(binary_, on_progress_);
      if (!is_vendor_library()) scan_for_ptx(binary_);
    });
  }
  for (const auto& object : binary_.objects) {
    for (const auto& container : object.containers) objects_[&container] = &object;
  }
}

const ImageSymbols& DeviceCode::symbols(const Image& image) const {
  if (const auto known = symbols_.find(&image); known != symbols_.end()) return known->second;
  return symbols_[&image] =
             with_path_in_errors([&] { return image.is_readable() ? read_symbols(image) : ImageSymbols(); });
}

void DeviceCode::prefetch_symbols(std::vector<const Image*> images) const {
  std::erase_if(images, [&](const Image* image) { return !image->is_readable() || symbols_.contains(image); });
  std::vector<ImageSymbols> found(images.size());
  read_in_parallel(images, [&](std::size_t index) { found[index] = read_symbols(*images[index]); });
  for (std::size_t index = 0; index < images.size(); ++index) symbols_[images[index]] = std::move(found[index]);
}

KernelNames DeviceCode::peek_at_kernel_names(const Image& image) const {
  const auto known = symbols_.find(&image);
  if (known == symbols_.end())
    return image.is_readable() ? with_path_in_errors([&] { return read_kernel_symbols(image); }) : KernelNames();
  KernelNames names;
  for (const auto& kernel : known->second.kernels) names.push_back(kernel.symbol);
  return names;
}

const KernelNames& DeviceCode::kernel_names(const Image& image) const {
  if (const auto known = image_kernel_names_.find(&image); known != image_kernel_names_.end()) return known->second;
  auto names = peek_at_kernel_names(image);
  std::sort(names.begin(), names.end());
  return image_kernel_names_[&image] = std::move(names);
}

const std::optional<KernelNames>& DeviceCode::kernel_names(const Container& container) const {
  if (const auto known = kernel_names_.find(&container); known != kernel_names_.end()) return known->second;
  return kernel_names_[&container] = with_path_in_errors([&] { return read_kernel_names({&container}).front(); });
}

void DeviceCode::prefetch_kernel_names() const {
  const auto containers = binary_.containers();
  auto names = with_path_in_errors([&] { return read_kernel_names(containers, on_progress_); });
  for (std::size_t index = 0; index < containers.size(); ++index) {
    kernel_names_.emplace(containers[index], std::move(names[index]));
  }
}

std::vector<const Image*> DeviceCode::readable_images(
    const std::function<bool(const Container&, const Image&)>& is_wanted) const {
  std::vector<const Image*> images;
  for (const auto* container : binary_.containers()) {
    for (const auto& image : container->images) {
      if (image.is_readable() && is_wanted(*container, image)) images.push_back(&image);
    }
  }
  return images;
}

void DeviceCode::read_in_parallel(const std::vector<const Image*>& images,
                                  const std::function<void(std::size_t)>& read) const {
  with_path_in_errors([&] { unpack_in_parallel(images.size(), on_progress_, read); });
}

bool DeviceCode::has_kernels(const Container& container) const {
  const auto* smallest = container.smallest_image();
  if (smallest == nullptr) return false;
  if (!kernel_names(*smallest).empty()) return true;
  const auto& names = kernel_names(container);
  return !names || !names->empty();
}

bool DeviceCode::has_kernels() const {
  const auto containers = binary_.containers();
  return std::any_of(containers.begin(), containers.end(), [&](const Container* container) {
    return has_kernels(*container) || !lone_variables(*container).empty();
  });
}

KernelNames DeviceCode::lone_variables(const Container& container) const {
  const auto* image = container.smallest_image();
  if (container.role != ContainerRole::unit || image == nullptr || is_vendor_library() || has_own_kernels(container))
    return {};
  KernelNames names;
  for (const auto& [symbol, bytes] : symbols(*image).variables) {
    // A header's empty function objects take one byte.
    if (bytes > 1 && !matches_any(symbol, library_facts().incidental_variables)) names.push_back(symbol);
  }
  return names;
}

bool DeviceCode::has_own_kernels(const Container& container) const {
  if (!has_kernels(container)) return false;
  const auto are_placeholders = [](const KernelNames& names) {
    return std::all_of(names.begin(), names.end(), is_placeholder_kernel);
  };
  if (!are_placeholders(kernel_names(*container.smallest_image()))) return true;
  const auto& names = kernel_names(container);
  return !names || !are_placeholders(*names);
}

bool DeviceCode::is_needed(const Container& container) const {
  if (has_own_kernels(container) || !lone_variables(container).empty()) return true;
  if (!has_kernels(container)) return false;
  // Where there is nothing else, they are what the file is judged by.
  if (!has_only_placeholders_) {
    const auto all = binary_.containers();
    has_only_placeholders_ =
        std::none_of(all.begin(), all.end(), [&](const Container* each) { return has_own_kernels(*each); });
  }
  return *has_only_placeholders_;
}

bool DeviceCode::has_registered_kernels() const {
  const auto containers = binary_.containers();
  return std::any_of(containers.begin(), containers.end(), [&](const Container* container) {
    return container->role != ContainerRole::embedded && has_kernels(*container);
  });
}

bool DeviceCode::is_device_runtime(const Container& container) const {
  // The count of its images spares unpacking most other containers.
  const auto& known = library_facts();
  if (container.role != ContainerRole::relocatable || container.images.size() < known.device_runtime_images)
    return false;
  const auto& defined = symbols(container.images.front()).defined;
  return std::find(defined.begin(), defined.end(), known.device_runtime_symbol) != defined.end();
}

bool DeviceCode::calls_cuda() const {
  if (binary_.objects.empty()) return false;
  const auto& needed = binary_.dynamic.needed;
  // This spares reading the symbols of an environment's many other libraries.
  if (!needed.empty() && !find_shared_runtime(binary_) && std::none_of(needed.begin(), needed.end(), is_driver_library))
    return false;
  return floor_of_host_code(build(binary_.objects.front())).version != Version();
}

const Build& DeviceCode::build(const Object& object) const {
  if (const auto known = builds_.find(&object); known != builds_.end()) return known->second;
  return builds_[&object] = with_path_in_errors([&] {
           if (!linked_) linked_ = examine_links(binary_, imports());
           auto build = *linked_;
           build.cpu = object.cpu;
           build.is_windows = object.is_windows;
           add_toolkit_of_code(build, find_toolkit(object), binary_);
           return build;
         });
}

const std::vector<Import>& DeviceCode::imports() const {
  if (!imports_) imports_ = read_imports(binary_);
  return *imports_;
}

const std::vector<std::string>& DeviceCode::empty_launches() const {
  if (empty_launches_) return *empty_launches_;
  auto& holders = empty_launches_.emplace();
  for (const auto& object : binary_.objects) {
    if (object.containers.empty() || object.bytes.size() == 0 || object.is_windows) continue;
    for (auto& holder : with_path_in_errors([&] { return find_empty_launches(ElfFile(object.bytes)); }))
      holders.push_back(std::move(holder));
  }
  return holders;
}

const std::vector<LinkGroup>& DeviceCode::link_groups() const {
  if (link_groups_) return *link_groups_;
  std::vector<LinkGroup> groups;
  const auto containers = binary_.containers();
  for (const auto* container : containers) {
    if (container->role == ContainerRole::linked) groups.push_back({container, {}});
  }
  // The list of a link's inputs exists only at run time. With several links, shared kernels tell whose input a
  // container was; one that shares none goes with its neighbour, since the linker keeps a library's objects together.
  auto owner = groups.begin();
  for (const auto* container : containers) {
    if (container->role != ContainerRole::relocatable || groups.empty()) continue;
    if (groups.size() > 1) {
      // One image of each mostly tells, which spares unpacking the others.
      auto sharing = std::find_if(groups.begin(), groups.end(), [&](const LinkGroup& group) {
        const auto* input = container->smallest_image();
        const auto* linked = group.linked->smallest_image();
        return input != nullptr && linked != nullptr && share_a_kernel(kernel_names(*input), kernel_names(*linked));
      });
      if (sharing == groups.end() && has_kernels(*container)) {
        sharing = std::find_if(groups.begin(), groups.end(), [&](const LinkGroup& group) {
          const auto& input = kernel_names(*container);
          const auto& linked = kernel_names(*group.linked);
          return input && linked && share_a_kernel(*input, *linked);
        });
      }
      if (sharing != groups.end()) owner = sharing;
    }
    owner->inputs.push_back(container);
  }
  std::erase_if(groups, [](const LinkGroup& group) { return group.inputs.empty(); });
  return link_groups_.emplace(std::move(groups));
}

}  // namespace cuda_portable
