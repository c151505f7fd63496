#include "wrapped_build/surroundings.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/patterns.hpp"

namespace cuda_portable {

bool is_compiler_probe(const std::vector<std::string>& files) {
  static const std::vector<std::string> probes{"*/CMakeFiles/CMakeScratch/*",
                                               "*/CMakeFiles/CMakeTmp/*",
                                               "*/CMakeFiles/*/CompilerId*",
                                               "*/meson-private/*",
                                               "*/.sconf_temp/*",
                                               "*/conftest",
                                               "*/conftest.*"};
  return std::any_of(files.begin(), files.end(),
                     [](const std::string& file) { return matches_any(fs::absolute(file).string(), probes); });
}

bool is_planned_by_cmake() {
  std::error_code unreadable;
  for (auto folder = fs::current_path(); folder != folder.parent_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / "CMakeCache.txt", unreadable))
      return fs::exists(folder / "CMakeFiles/CudaPortable", unreadable);
  }
  return false;
}

}  // namespace cuda_portable
