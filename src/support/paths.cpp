#include "support/paths.hpp"

#include <algorithm>

namespace cuda_portable {

std::string last_name(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

std::string leading_folders(std::string_view path) { return std::string(path.substr(0, path.rfind('/') + 1)); }

std::string normal_path(std::string_view path) {
  const bool is_absolute = path.starts_with('/');
  std::string normal;
  while (!path.empty()) {
    const auto name = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    if (name == ".." && !normal.empty() && !normal.ends_with("/..")) {
      normal.erase(normal.rfind('/'));
    } else if (!name.empty() && name != "." && !(name == ".." && is_absolute)) {
      normal.append("/").append(name);
    }
  }
  if (normal.empty()) return is_absolute ? "/" : "";
  return is_absolute ? normal : normal.substr(1);
}

std::string normal_label(std::string_view label) {
  const auto inside = label.rfind('!') + 1;
  return inside == 0
             ? normal_path(label)
             : std::string(label.substr(0, inside)) + normal_path(std::string("/").append(label.substr(inside)));
}

bool is_at_or_below(std::string_view path, std::string_view folder) {
  if (folder.empty()) return !path.starts_with('/') && !path.starts_with("../");
  return path.starts_with(folder) && (path.size() == folder.size() || folder.ends_with('/') ||
                                      path[folder.size()] == '/' || path[folder.size()] == '!');
}

}  // namespace cuda_portable
