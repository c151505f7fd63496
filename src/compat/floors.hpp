#pragma once

#include <optional>
#include <string>

#include "support/version.hpp"

namespace cuda_portable {

// Each gives nothing where the tables do not know.

/// The oldest driver that runs this toolkit's runtime and cubins.
std::optional<Version> runtime_floor(const Version& toolkit, bool windows = false);
/// The oldest driver that reads this PTX ISA version.
std::optional<Version> ptx_floor(const Version& ptx, bool windows = false);
/// The oldest driver that has a feature named in data/drivers.json.
Version feature_floor(const std::string& feature, bool windows = false);

/// The first toolkit that writes this PTX ISA version.
std::optional<Version> toolkit_of_ptx(const Version& ptx);
/// As cuDriverGetVersion counts: 12030 is 12.3.
inline Version cuda_version_of_number(int number) { return {number / 1000, number % 1000 / 10}; }
/// The bare driver branch that gives this CUDA version.
std::optional<Version> branch_of_cuda(const Version& cuda);

/// Whether only Windows has a driver of this number.
bool is_windows_number(const Version& driver);

/// The desktop driver that this GPU's driver compares as. Jetson numbers its drivers in its own way.
Version comparable_driver(int sm, const Version& driver);

}  // namespace cuda_portable
