// Follows links without the system's help, so that one in an archive or an unpacked root never leads out of it.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "os/files.hpp"

namespace cuda_portable {

/// Where a link at `path` with this `text` leads, inside the root with which `path` starts.
std::string link_destination(std::string_view root, std::string_view path, std::string_view text);

/// `path` without links in any of its names. `destination_of` gives nothing for a path that is no link. Nothing for a
/// loop.
std::optional<std::string> follow_links(
    std::string path, const std::function<std::optional<std::string>(const std::string&)>& destination_of);

/// The same on disk, for a `path` that starts with the folder `root`.
std::optional<std::string> follow_links_in_root(const std::string& root, const std::string& path);

}  // namespace cuda_portable
