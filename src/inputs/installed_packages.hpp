// Which package a file belongs to, from the lists that pip, conda and dpkg keep.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "os/region.hpp"

namespace cuda_portable {

struct PackageName {
  std::string name;
  std::string version{};                    ///< Empty for files that no package lists
  std::vector<std::string> requirements{};  ///< Those that it always asks for, by their normal names
  bool is_installed = false;                ///< As against a wheel or the like by itself
  std::string site{};                       ///< The folder that holds its .dist-info

  /// "torch 2.16.0"
  [[nodiscard]] std::string describe() const { return version.empty() ? name : name + " " + version; }
};

/// "nvidia-cudnn-cu13" of "nvidia_cudnn.CU13"
std::string normal_package_name(std::string_view name);

/// Whose a file is.
struct Belonging {
  const PackageName* package = nullptr;  ///< Null if no package lists it
  bool is_test = false;
};

struct ListedLibrary {
  std::string label;
  Belonging belonging;
  std::string listing;  ///< The label of the list, if that vouches for the library's being there
};

class InstalledPackages {
 public:
  /// Whether a file at this path tells of packages.
  static bool is_listing(std::string_view path);
  void add_listing(const std::string& path, const Region& contents);
  /// A file is read under one of its names, and its package may list another.
  void add_other_name(const std::string& label, const Belonging& belonging);
  /// For an editable install, all that lies at or below `label`.
  void add_folder(const std::string& label, const PackageName& package);

  [[nodiscard]] Belonging belonging_of(const std::string& label) const;
  [[nodiscard]] const std::deque<PackageName>& all() const { return packages_; }
  /// Those that were listed since the last call.
  std::vector<ListedLibrary> take_listed_libraries();

 private:
  PackageName& package_at(const std::string& place);
  void add_file(const std::string& top, std::string_view name, const PackageName& package, const std::string& listing);
  void add_python_listing(const std::string& path, const std::string& text);
  void add_conda_listing(const std::string& path, const std::string& text);
  void add_dpkg_listing(const std::string& path, const std::string& text);

  std::deque<PackageName> packages_;
  std::map<std::string, PackageName*> by_place_;
  std::unordered_map<std::size_t, Belonging> owners_;   ///< By the label's hash: there may be a million
  std::map<std::string, const PackageName*> archives_;  ///< Packages by themselves, which own all they hold
  std::map<std::string, const PackageName*> folders_;
  std::vector<ListedLibrary> libraries_;
  std::set<std::string> records_of_conda_;
};

}  // namespace cuda_portable
