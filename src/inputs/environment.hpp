// What a Python environment imports from outside its own site-packages.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "os/files.hpp"

namespace cuda_portable {

/// A .pth file or its like in site-packages, or the module through which an editable install finds its sources.
bool adds_to_import_path(std::string_view label);
/// The folders and files that such a file names. A relative one counts from the file's own folder.
std::vector<std::string> read_import_paths(std::string_view label, const std::string& text);

/// The site-packages of the base interpreter and of the user, if the virtual environment in `folder` includes them.
std::vector<fs::path> find_inherited_sites(const fs::path& folder);

}  // namespace cuda_portable
