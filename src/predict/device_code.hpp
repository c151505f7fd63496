#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "binary/binary.hpp"
#include "binary/host_symbols.hpp"
#include "binary/kernels.hpp"
#include "compat/floors.hpp"

namespace cuda_portable {

using KernelNames = std::vector<std::string>;

/// One device link: its result, and the relocatable containers that went in.
struct LinkGroup {
  const Container* linked = nullptr;
  std::vector<const Container*> inputs;
};

bool is_for_one_capability(const Container& container);
/// Every image has an `a` or an `f`.
bool is_suffixed(const Container& container);
/// In the named sections, with images for more than one major capability.
bool is_for_several_generations(const Container& container);

/// A binary, and what has been learnt from its payloads so far. Each payload is unpacked only when a question needs it.
class DeviceCode {
 public:
  /// Searches the rest of the file for containers too, unless it is one of NVIDIA's libraries with general code in the
  /// named sections, where nothing else could change a verdict. So what is read depends on the file alone.
  explicit DeviceCode(Binary binary, OnProgress on_progress = ignore_progress);
  DeviceCode(const DeviceCode&) = delete;
  DeviceCode& operator=(const DeviceCode&) = delete;

  [[nodiscard]] const Binary& binary() const { return binary_; }
  [[nodiscard]] const Object& object_of(const Container& container) const { return *objects_.at(&container); }

  [[nodiscard]] const ImageSymbols& symbols(const Image& image) const;
  /// Sorted; cheaper than `symbols`.
  [[nodiscard]] const KernelNames& kernel_names(const Image& image) const;
  /// Sorted; nothing where no image is readable.
  [[nodiscard]] const std::optional<KernelNames>& kernel_names(const Container& container) const;
  /// Reads the kernel names of all containers on several threads.
  void prefetch_kernel_names() const;
  void prefetch_symbols(std::vector<const Image*> images) const;
  /// In no order. It remembers nothing, so several threads may ask at once.
  [[nodiscard]] KernelNames peek_at_kernel_names(const Image& image) const;
  [[nodiscard]] std::vector<const Image*> readable_images(
      const std::function<bool(const Container&, const Image&)>& is_wanted) const;
  /// Calls `read` with the index of each image, on several threads. An error names this file.
  void read_in_parallel(const std::vector<const Image*>& images, const std::function<void(std::size_t)>& read) const;
  /// True too where it cannot be known.
  [[nodiscard]] bool has_kernels(const Container& container) const;
  /// Or variables, which host code can ask for as it does for kernels.
  [[nodiscard]] bool has_kernels() const;
  /// The device variables of a container without kernels, apart from those that headers and compilers leave.
  [[nodiscard]] KernelNames lone_variables(const Container& container) const;
  /// Whether the program loses anything if this container does not load.
  [[nodiscard]] bool is_needed(const Container& container) const;
  /// In the named sections, which the CUDA runtime loads by itself.
  [[nodiscard]] bool has_registered_kernels() const;
  /// libcudadevrt, which device links pull in.
  [[nodiscard]] bool is_device_runtime(const Container& container) const;
  /// Whether it links to the shared runtime, or to a function that not every driver has.
  [[nodiscard]] bool calls_cuda() const;
  [[nodiscard]] bool is_vendor_library() const { return is_vendor_library_; }

  /// Its toolkit is the newest that left its mark on the object.
  [[nodiscard]] const Build& build(const Object& object) const;
  [[nodiscard]] const std::vector<LinkGroup>& link_groups() const;
  [[nodiscard]] const std::vector<Import>& imports() const;
  /// The functions that hold a launch of a kernel which was never built.
  [[nodiscard]] const std::vector<std::string>& empty_launches() const;

 private:
  template <typename Read>
  auto with_path_in_errors(const Read& read) const;

  [[nodiscard]] bool has_own_kernels(const Container& container) const;

  Binary binary_;
  OnProgress on_progress_;
  bool is_vendor_library_;
  std::map<const Container*, const Object*> objects_;
  mutable std::map<const Image*, ImageSymbols> symbols_;
  mutable std::map<const Container*, std::optional<KernelNames>> kernel_names_;
  mutable std::map<const Image*, KernelNames> image_kernel_names_;
  mutable std::map<const Object*, Build> builds_;
  mutable std::optional<std::vector<LinkGroup>> link_groups_;
  mutable std::optional<std::vector<Import>> imports_;
  mutable std::optional<std::vector<std::string>> empty_launches_;
  mutable std::optional<Build> linked_;
  mutable std::optional<bool> has_only_placeholders_;
};

}  // namespace cuda_portable
