// Paths as reports and archives have them: any bytes, with `/` between the names on every system.
#pragma once

#include <string>
#include <string_view>

namespace cuda_portable {

/// What follows the last slash.
std::string last_name(std::string_view path);
/// What precedes it, with the slash itself: "a/b/" of "a/b/c", and nothing of "c".
std::string leading_folders(std::string_view path);
/// Without `.`, `..`, doubled slashes and a slash at the end, as far as the text alone allows.
std::string normal_path(std::string_view path);
/// The same for a path in a report. What follows the last `!` is a path in an archive, and starts with a slash.
std::string normal_label(std::string_view label);
/// For normal paths.
bool is_at_or_below(std::string_view path, std::string_view folder);

/// The entry of a map whose key is the normal `path`, or the nearest folder above it.
template <typename Map>
auto find_at_or_above(const Map& map, std::string path) {
  while (!map.empty() && !map.contains(path) && path.find('/') != std::string::npos) path.erase(path.rfind('/'));
  return map.find(path);
}

}  // namespace cuda_portable
