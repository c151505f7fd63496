// The part that each file plays in its package, whatever the machine.
#pragma once

#include "inputs/installed_packages.hpp"
#include "inputs/root.hpp"
#include "inputs/source_signs.hpp"
#include "predict/compilers.hpp"
#include "predict/file_sketch.hpp"

namespace cuda_portable {

enum class FileRole {
  required,
  special_purpose,  ///< Known, from data/packages.json, as one that programs run without
  plug_in,          ///< Nothing links it, and it needs a library that is not there
  not_run,          ///< A test, or something to link against
};

struct PackageFile : FileSketch {
  FileRole role = FileRole::required;
  std::vector<std::string> missing{};  ///< Libraries that it needs, which are not in the input and not the system's
};

enum class GpuCode : std::uint8_t { none, source, shipped };
std::string_view name_of(GpuCode kind);

/// How many of a package's files show each sign.
using SourceSigns = std::map<SourceSign, std::size_t>;

struct PackageCode {
  std::vector<PackageFile> files;
  /// Each lists the files of which the package loads one. Most list a single file.
  std::vector<std::vector<std::size_t>> alternatives;
  std::vector<BundledCompiler> compilers;  ///< Its own; or, for source, those beside it that would build it
  GpuCode kind = GpuCode::none;
  bool compiles_to_ptx = false;  ///< With a compiler beside it, which need not know the GPU
};

/// The shared libraries of one image, or of all other input, by name.
struct LibraryNames {
  std::set<std::string, std::less<>> present;
  std::set<std::string, std::less<>> linked;
};

/// What is known of a package beyond its files.
struct PackageContext {
  bool is_listed = false;    ///< By pip, conda or dpkg, and not just some files
  bool is_alone = false;     ///< A wheel or the like, without what it requires
  bool has_company = false;  ///< Other packages beside it have GPU code
  bool is_in_image = false;  ///< So that a library which is not there will not be found
  const LibraryNames* libraries = nullptr;
  const std::vector<BundledCompiler>* compilers = nullptr;  ///< Of all packages beside it
};

/// Gives the files their roles, but for tests, which have theirs.
PackageCode arrange_package(std::vector<PackageFile> files, std::vector<BundledCompiler> compilers,
                            const SourceSigns& signs, const PackageContext& context);

struct Package {
  PackageName id;
  PackageCode code;
  const Root* root = nullptr;                          ///< The image that it is in
  std::vector<std::string> requirements_not_judged{};  ///< Those with GPU code that are not in the input
  bool is_image = false;                               ///< It stands for the image itself
  bool must_have_gpu_code = false;

  [[nodiscard]] std::string describe() const;
  [[nodiscard]] std::uint64_t bytes() const;
  [[nodiscard]] bool is_for(const Gpu& gpu) const { return root == nullptr || root->serves(gpu); }
};

}  // namespace cuda_portable
