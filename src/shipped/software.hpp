// The input of `supports`, sorted into packages.
#pragma once

#include "assess/package_code.hpp"
#include "assess/policy.hpp"
#include "inputs/tree.hpp"
#include "shipped/unused_code.hpp"

namespace cuda_portable {

/// What a file that no package lists goes with: its folder in site-packages, its place in an image, or else the input.
std::string place_of_loose_file(const std::string& path, const std::vector<std::string>& inputs);
/// Its last name; or, in an image, its path there.
std::string name_of_place(const std::string& place);

/// All that was learnt of one package by itself.
struct PackageContents {
  PackageName id;
  bool is_listed = false;
  const Root* root = nullptr;
  std::vector<PackageFile> files{};
  std::vector<BundledCompiler> compilers{};
  LibraryNames libraries{};
  SourceSigns signs{};
  std::uint64_t bytes = 0;
  BytesByUsers use{};
};

class SoftwareCollector {
 public:
  explicit SoftwareCollector(SketchScope scope) : sketcher_(std::move(scope)) {}

  void add(const DeviceCode& code);
  /// It includes the packages that have no GPU code.
  std::vector<PackageContents> sort_into_packages(const Tree& tree, const std::vector<std::string>& inputs);

 private:
  Sketcher sketcher_;
  std::vector<std::pair<std::string, PackageContents>> files_;  ///< Each binary as if it were a package, by its label
};

/// The packages with GPU code or a compiler, lone wheels without any, and the images that have requirements. Those with
/// most code of their own come first.
std::vector<Package> arrange_packages(const std::vector<PackageContents>& all, const Tree& tree,
                                      const Policy& policy = {});
CodeUse measure_use(const std::vector<PackageContents>& all, const std::vector<Gpu>& gpus);

}  // namespace cuda_portable
