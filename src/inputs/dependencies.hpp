#pragma once

#include <map>
#include <string>
#include <string_view>

#include "binary/binary.hpp"

namespace cuda_portable {

/// Paths by library name, from the bytes of /etc/ld.so.cache.
std::multimap<std::string, std::string> parse_loader_cache(std::string_view file);

/// The system that is to load a file. By default it is this one, with its environment.
struct LoadingSystem {
  bool is_elsewhere = false;  ///< As in a cross-build: this machine's libraries and environment say nothing of it
  std::string root{};         ///< A copy of that system's folders, if there is one
  bool is_confined = false;   ///< The file itself lies in `root`, so no path leads out of it
};

/// The shared libraries that glibc's loader would load for an ELF file, found without running anything. The
/// driver's are in `path_of` alone.
Dependencies find_dependencies(const std::string& path, const LoadingSystem& system = {});

}  // namespace cuda_portable
