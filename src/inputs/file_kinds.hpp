// What a file's name or start says about how to treat it.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "os/files.hpp"

namespace cuda_portable {

/// "an RPM package", for a kind of file that may hold GPU code and that we do not read.
std::optional<std::string_view> describe_unread_kind(std::string_view name, std::string_view start);
/// Whether an archive of this name is meant to hold software, as a .whl is and a .npz or a .csv.gz is not.
bool is_named_as_package(const std::string& path);
/// Whether a name says that a file is a table, a pickle or the like, however it is compressed.
bool is_named_as_data(const std::string& path);
bool is_in_site_packages(std::string_view path);
/// A shared library or a file of device code, by its name.
bool is_named_as_library(std::string_view path);
/// What may stand in a library's place and holds no device code: a linker script, or a library for macOS.
bool is_stand_in_for_library(std::string_view start);
/// A wheel or a conda package, which is always an archive.
bool is_named_as_wheel(std::string_view path);
/// Whether a file is one of a package's tests or examples, by its path within that package.
bool is_test_file(std::string_view own_path);

/// The length of the start of `path` that names a folder which may be a download cache; 0 if there is none.
std::size_t find_possible_cache(std::string_view path);
/// Whether a folder with these `children` holds what conda, pip or uv has downloaded.
bool is_download_cache(std::string_view folder, const std::set<std::string>& children, bool is_in_conda_prefix);
/// Whether the folder is a whole system's root, such as an unpacked image.
bool is_system_root(const fs::path& folder);
/// Whether a shell pattern matches a run of whole names in this path: `tests`, `*.a`, `lib/old.so`.
bool is_excluded(std::string_view path, const std::string& pattern);

}  // namespace cuda_portable
