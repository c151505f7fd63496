// The caches and the Python files that a program gets while it is told of another GPU.
#pragma once

#include <map>
#include <string>

#include "os/files.hpp"

namespace cuda_portable {

/// A folder that lasts, for this pair of GPUs alone. It is `fallback` where the user has no cache that can be written.
fs::path cache_for_pair(int pretended_sm, int real_sm, const fs::path& fallback);

/// Gives each compiler a cache in `cache`, and has it keep its PTX.
std::map<std::string, std::string> compiler_variables(const fs::path& cache);

/// Writes the start-up hook and the pytest plugin into `folder`, and gives the variables under which Python finds them.
std::map<std::string, std::string> prepare_python(const fs::path& folder, int pretended_sm, int real_sm);

}  // namespace cuda_portable
