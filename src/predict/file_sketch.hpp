// What is kept of a file's predictions once the file is closed: enough to answer for any driver and host.
#pragma once

#include <map>
#include <memory>

#include "predict/prediction.hpp"

namespace cuda_portable {

/// How some containers stand with one machine.
struct Standing {
  Fit fit = Fit::unneeded;
  Choice choice{};
  std::optional<Floor> floor{};  ///< Absent unless they load
  bool is_data = false;
};

/// How some containers stand with one capability, whatever the driver.
struct Placement {
  Fit fit = Fit::unneeded;
  Choice choice{};
  std::vector<Candidate> offer{};  ///< What the driver chooses among: their own images, or their device link's
  Floor parameters{};
  bool is_data = false;  ///< The file has other code, and loads this itself if it wants it
};

struct Outlook {
  Build build;
  std::map<int, Placement> placements;  ///< By capability. Empty for host code

  /// Applies the rules of `predict` that depend on more than the capability.
  [[nodiscard]] Standing on(const Machine& given) const;
};

/// Hashes of kernels' names without their architectures, by family.
using KernelFamilies = std::map<std::string, std::vector<std::size_t>>;

/// A file's containers that hold the same images and stand alike with every machine; or its host code.
struct CodePart {
  std::set<ImageName> images;
  std::shared_ptr<const Outlook> outlook;
  std::uint64_t bytes = 0;
  KernelFamilies families{};  ///< Empty for NVIDIA's libraries
  std::size_t kernels = 0;
  std::size_t kernels_naming_gpus = 0;  ///< Those with the like of `sm80` in their names

  static CodePart of_host_code(Build build) {
    return {{}, std::make_shared<const Outlook>(Outlook{std::move(build), {}})};
  }
  /// From one of NVIDIA's libraries, linked statically.
  [[nodiscard]] bool is_of_vendor() const;
  void add_kernels(const CodePart& more);
};

struct FileSketch {
  std::string path;
  std::size_t files = 1;  ///< More where single cubins that stand alike are folded into one sketch
  std::uint64_t bytes = 0;
  std::optional<Version> toolkit{};
  bool has_kernels = false;
  bool is_vendor_library = false;
  bool is_link_input = false;  ///< An object or a static library
  /// A single cubin or the like, or a library that keeps all its code as data: its program picks what it loads.
  bool is_store = false;
  std::string soname{};
  std::vector<std::string> needed{};
  std::string takes_ptx_from{};  ///< A compiler that it calls when it runs, with no way to get a cubin
  std::vector<CodePart> parts{};
};

/// Bytes of images, by the capabilities that pick them.
using BytesByUsers = std::map<std::set<int>, std::uint64_t>;

/// What sketches are to answer for.
struct SketchScope {
  std::set<int> capabilities;
  bool has_old_drivers = false;  ///< From before large parameters, to find which every image must be unpacked

  [[nodiscard]] bool covers(const SketchScope& other) const;
  static SketchScope of(const std::vector<Gpu>& gpus);
};

class Sketcher {
 public:
  explicit Sketcher(SketchScope scope) : scope_(std::move(scope)) {}

  /// It has no parts if the file has no kernels and asks nothing of the driver.
  FileSketch sketch(const DeviceCode& code, BytesByUsers& use);

 private:
  using Outlooks = std::map<const Container*, std::shared_ptr<const Outlook>>;
  Outlooks predict_everywhere(const DeviceCode& code, BytesByUsers& use);

  SketchScope scope_;
  /// A package may hold 20,000 single cubins, of a few kinds.
  std::map<std::string, std::shared_ptr<const Outlook>> outlooks_;
};

}  // namespace cuda_portable
