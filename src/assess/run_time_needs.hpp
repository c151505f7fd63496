#pragma once

#include "assess/package_code.hpp"

namespace cuda_portable {

/// Settles whether a package's GPU code is shipped or compiled when it runs, and adds what it needs of the packages
/// beside it: a compiler, a driver for that compiler's PTX, and the libraries that it links.
void add_needs_at_run_time(PackageCode& package, const SourceSigns& signs, const PackageContext& context);

}  // namespace cuda_portable
