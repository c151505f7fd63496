// General code against specialised code: whether a package as a whole is of use on a machine.
#pragma once

#include "assess/assess.hpp"
#include "assess/package_code.hpp"

namespace cuda_portable {

/// From best to worst.
enum class Support { yes, limited, unknown, no };
std::string_view name_of(Support support);

Support support_with(Lack lack);

/// One thing that one file lacks on one machine.
struct Shortfall : Fault {
  const PackageFile* file = nullptr;  ///< Null for a compiler or a whole image
  const BundledCompiler* compiler = nullptr;
  Choice choice{};  ///< For an obstacle or a doubt
  std::string detail{};
  std::set<ImageName> images{};
  std::map<std::string, std::size_t> families{};  ///< With their numbers of kernels
  std::map<std::string, std::size_t> variants{};  ///< Specialised families, of which other kernels do load
};

struct PackageStanding {
  Support support = Support::yes;
  std::optional<Floor> floor{};  ///< Absent where nothing that it requires loads
  std::vector<Shortfall> shortfalls{};
  std::vector<const PackageFile*> chosen{};  ///< From among alternatives

  void add(Shortfall shortfall);
  void raise_floor(const Floor& other);
};

/// The result points into `package`.
PackageStanding assess_package(const PackageCode& package, const Machine& machine);

}  // namespace cuda_portable
