#include "os/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "os/platform.hpp"
#include "support/error.hpp"

namespace cuda_portable {

std::optional<std::string> read_text_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

void write_file_atomically(const fs::path& name, std::string_view content) {
  constexpr int most_links = 40;
  std::error_code missing;
  auto path = name;
  // /dev/stdout may lead to a file that somebody holds open.
  const auto is_device = [&] {
    return path.generic_string().starts_with("/dev/fd/") || path.generic_string().starts_with("/proc/");
  };
  for (int links = 0; links < most_links && !is_device() && fs::is_symlink(path, missing); ++links)
    path = path.parent_path() / fs::read_symlink(path);
  const auto status = fs::status(path, missing);
  const bool is_in_place =
      is_device() || fs::is_symlink(path, missing) || (fs::exists(status) && !fs::is_regular_file(status));
  const fs::path partial = is_in_place ? path : fs::path(fmt::format("{}.{}.partial", path.string(), own_process_id()));
  std::ofstream file(partial, is_in_place ? std::ios::binary | std::ios::app : std::ios::binary);
  file.write(content.data(), static_cast<std::streamsize>(content.size()));
  file.close();
  std::error_code error(errno, std::generic_category());
  if (file && is_in_place) return;
  if (file && fs::exists(status)) fs::permissions(partial, status.permissions(), missing);
  if (file) fs::rename(partial, path, error);
  if (file && !error) return;
  if (!is_in_place) fs::remove(partial, missing);
  throw InputError("cannot write {}: {}", name.string(), error.message());
}

fs::path temporary_folder() {
  const auto folder = environment_value("TMPDIR").value_or("");
  return fs::absolute(folder.empty() ? default_temporary_folder() : fs::path(folder));
}

std::optional<fs::path> user_cache_folder() {
  for (const auto& [variable, inside] : {std::pair("XDG_CACHE_HOME", ""), {"LOCALAPPDATA", ""}, {"HOME", ".cache"}}) {
    const fs::path home = environment_value(variable).value_or("");
    if (home.is_absolute()) return home / inside / "cuda-portable";
  }
  return std::nullopt;
}

bool is_same_file(const fs::path& left, const fs::path& right) {
  std::error_code missing;
  return fs::equivalent(left, right, missing);
}

std::optional<std::string> environment_value(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr) return std::nullopt;
  return value;
}

}  // namespace cuda_portable
