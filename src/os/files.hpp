#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace cuda_portable {

namespace fs = std::filesystem;

/// The whole of a small file, or nothing if it cannot be opened.
std::optional<std::string> read_text_file(const fs::path& path);
/// Writes beside the file and renames, so that no reader meets half of it. A link is followed, and a device or a pipe
/// is written into.
void write_file_atomically(const fs::path& name, std::string_view content);
/// TMPDIR, or the system's own.
fs::path temporary_folder();
/// This program's folder in the user's cache; nothing where the user has no home.
std::optional<fs::path> user_cache_folder();
bool is_same_file(const fs::path& left, const fs::path& right);

/// An environment variable; empty counts as set.
std::optional<std::string> environment_value(const std::string& name);

}  // namespace cuda_portable
