// The one source of driver floors. cmake/Modules/detail/rules holds the planner's twin.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compat/cause.hpp"

namespace cuda_portable {

/// The oldest driver that something runs on. By default it asks nothing.
struct Floor {
  std::optional<Version> version = Version();  ///< Absent where the tables do not know
  Reason cause{};
  bool confirmed = true;

  /// Takes the other's place if that is higher or unknown.
  void raise_to(const Floor& other);
};

/// An image, as far as the driver's choice depends on it.
struct Candidate {
  ImageName name;
  Version ptx_version{};  ///< For Tile IR, its toolkit
  bool is_zstd = false;
  bool is_understood = true;
  bool is_concatenated = false;

  auto operator<=>(const Candidate&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads this
};

/// What a file asks of a machine, whichever of its images is chosen.
struct Build {
  std::optional<Version> toolkit;  ///< The newest that its device code or its runtime comes from
  std::string cpu{};               ///< Empty where it has no host code
  bool is_windows = false;
  std::optional<Version> code_toolkit{};  ///< That of its device code alone
  Floor imports{};                        ///< Of the driver's functions that it links to
  Reason link_fault{};                    ///< What stops it on every machine, with the libraries that it gets
};

Floor runtime_floor(const Build& build);
Floor gpu_floor(int sm);
/// The driver that came with a CUDA version, as the floor of something that this version brought.
Floor floor_of_cuda(const Version& cuda, bool is_windows, Reason cause);
/// The same for a feature that data/drivers.json names.
Floor feature_floor(const std::string& feature, bool is_windows, Reason cause);
/// In the order in which the driver meets them: compression, then the PTX version.
std::vector<Floor> image_floors(const Candidate& image, bool is_windows);
/// All of those together: what this image of this build needs on a GPU of capability `sm`.
Floor driver_floor(const Build& build, const Candidate& image, int sm);

/// The first toolkit that writes this PTX ISA version; for older PTX, the oldest that we know.
std::optional<Version> toolkit_of_ptx(const Version& ptx);
/// As cuDriverGetVersion counts: 12030 is 12.3.
inline Version cuda_version_of_number(int number) { return {number / 1000, number % 1000 / 10}; }
/// The bare driver branch that gives this CUDA version.
std::optional<Version> branch_of_cuda(const Version& cuda);
/// Whether a toolkit shipped with this very driver. Earlier builds of its branch exist, and are not documented.
bool is_bundled_driver(const Version& driver);
/// Whether only Windows has a driver of this number.
bool is_windows_number(const Version& driver);
/// The desktop driver that this GPU's driver compares as. Jetson numbers its drivers in its own way.
Version comparable_driver(int sm, const Version& driver);

}  // namespace cuda_portable
