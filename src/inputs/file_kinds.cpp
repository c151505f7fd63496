#include "inputs/file_kinds.hpp"

#include <algorithm>
#include <array>

#include "binary/binary.hpp"
#include "os/patterns.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

struct UnreadKind {
  std::size_t offset;
  std::string_view magic;
  std::string_view description;
};

constexpr std::array<UnreadKind, 12> unread_kinds{{
    {0, "\xED\xAB\xEE\xDB", "an RPM package"},
    {0, "\x50\x2A\x4D\x18", "a pzstd file"},
    {0, "7z\xBC\xAF\x27\x1C", "a 7-Zip archive"},
    {0, "Rar!\x1A\x07", "a RAR archive"},
    {0, "\x04\x22\x4D\x18", "an LZ4 file"},
    {0, "LZIP\x01", "an lzip file"},
    {0, {"MSCF\0\0\0\0", 8}, "a cabinet archive"},
    {0, "07070100", "a cpio archive"},
    {0, "hsqs", "a squashfs image within another input"},
    {32, "SIF_MAGIC", "an Apptainer image within another input, or one that is not a single squashfs"},
    {1024, "\xE2\xE1\xF5\xE0", "an EROFS image"},
    {32769, "CD001", "a disc image"},
}};

/// Self-extracting installers and Python's zip applications.
bool is_script_before_archive(std::string_view name, std::string_view start) {
  if (!start.starts_with("#!") || name.ends_with(".py")) return false;
  const auto holds = [&](std::string_view bytes) { return start.find(bytes) != std::string_view::npos; };
  return holds("\nPK\x03\x04") || holds("\n\x1F\x8B\x08") || holds("\n\xFD\x37zXZ") || holds("\n\177ELF") ||
         holds("generated using Makeself");
}

/// uv keeps each kind of download in a folder that carries the version of its layout.
bool is_bucket_of_uv(const std::string& name) {
  static const std::vector<std::string> patterns{"archive-v[0-9]", "wheels-v[0-9]", "built-wheels-v[0-9]",
                                                 "sdists-v[0-9]",  "builds-v[0-9]", "git-v[0-9]"};
  return name.find("-v") != std::string::npos && matches_any(name, patterns);
}

}  // namespace

std::optional<std::string_view> describe_unread_kind(std::string_view name, std::string_view start) {
  for (const auto& [offset, magic, description] : unread_kinds) {
    if (start.size() > offset && start.substr(offset).starts_with(magic)) return description;
  }
  if (is_script_before_archive(name, start)) return "a script with an archive behind it";
  return std::nullopt;
}

bool is_named_as_package(const std::string& path) {
  static const std::vector<std::string> patterns{"*.whl", "*.conda", "*.deb",  "*.zip",  "*.egg",  "*.jar",
                                                 "*.tar", "*.tar.*", "*.t?z",  "*.tbz2", "*.tzst", "*.so.*",
                                                 "*.a.*", "*.ptx.*", "*bin.*", "*.nupkg"};
  const auto name = to_lower(own_name(path));
  return name.find('.') == std::string::npos || matches_any(name, patterns);
}

bool is_named_as_data(const std::string& path) {
  static const std::set<std::string> endings{"arff",   "csv", "dat", "h5",  "html", "joblib",
                                             "json",   "log", "mat", "npy", "npz",  "parquet",
                                             "pickle", "pkl", "pt",  "tsv", "txt",  "xml"};
  const auto words = split(to_lower(own_name(path)), "._");
  return !is_named_as_package(path) && std::any_of(words.begin() + (words.empty() ? 0 : 1), words.end(),
                                                   [](const std::string& word) { return endings.contains(word); });
}

bool is_in_site_packages(std::string_view path) {
  return path.find("site-packages/") != std::string_view::npos || path.find("dist-packages/") != std::string_view::npos;
}

bool is_named_as_library(std::string_view path) {
  if (const auto at = path.rfind(".so"); at != std::string_view::npos) {
    const auto version = path.substr(at + 3);
    if (version.empty() || (version[0] == '.' && version.find_first_not_of(".0123456789") == std::string_view::npos))
      return true;
  }
  return path.ends_with(".pyd") || path.ends_with(".dll") || path.ends_with(".cubin") || path.ends_with(".fatbin");
}

bool is_stand_in_for_library(std::string_view start) {
  const std::array<std::string_view, 6> openings{
      "/*", "INPUT", "GROUP", "OUTPUT_FORMAT", "\xCF\xFA\xED\xFE", "\xCA\xFE\xBA\xBE"};
  return std::any_of(openings.begin(), openings.end(),
                     [&](std::string_view each) { return trim(start).starts_with(each); });
}

bool is_named_as_wheel(std::string_view path) {
  const auto name = to_lower(path);
  return name.ends_with(".whl") || name.ends_with(".conda");
}

bool is_test_file(std::string_view own_path) {
  const auto names = split(leading_folders(own_path), "/!");
  return std::any_of(names.begin(), names.end(), [](const std::string& name) {
    return name == "test" || name == "tests" || name == "testdata" || name == "examples" || name == "samples";
  });
}

std::size_t find_possible_cache(std::string_view path) {
  for (auto end = path.find('/', 1); end != std::string_view::npos; end = path.find('/', end + 1)) {
    const auto folder = path.substr(0, end);
    if (folder.ends_with("/pkgs") || folder.ends_with("/.cache/pip") || is_bucket_of_uv(last_name(folder))) return end;
  }
  return 0;
}

bool is_download_cache(std::string_view folder, const std::set<std::string>& children, bool is_in_conda_prefix) {
  if (children.contains("pyvenv.cfg") || children.contains("conda-meta")) return false;
  if (folder.ends_with("/.cache/pip") || children.contains("http-v2") || is_bucket_of_uv(last_name(folder)))
    return true;
  if (!folder.ends_with("/pkgs")) return children.contains("urls.txt") && children.contains("urls");
  // Conda names each package by its name, version and build.
  return is_in_conda_prefix || children.contains("urls.txt") ||
         std::all_of(children.begin(), children.end(),
                     [](const std::string& name) { return matches_pattern(name, "?*-[0-9]*-?*"); });
}

bool is_system_root(const fs::path& folder) {
  std::error_code missing;
  const auto has = [&](const char* name) { return fs::exists(fs::symlink_status(folder / name, missing)); };
  return has("etc/os-release") || has(".singularity.d") || (has("usr") && !has("conda-meta"));
}

bool is_excluded(std::string_view path, const std::string& pattern) {
  const std::vector<std::string> patterns{pattern.ends_with('/') ? pattern.substr(0, pattern.size() - 1) : pattern};
  std::vector<std::size_t> starts{0};
  std::vector<std::size_t> ends;
  for (std::size_t at = 0; at <= path.size(); ++at) {
    if (at < path.size() && path[at] != '/' && path[at] != '!') continue;
    ends.push_back(at);
    starts.push_back(at + 1);
  }
  for (const auto end : ends) {
    for (const auto start : starts) {
      if (start < end && matches_any(std::string(path.substr(start, end - start)), patterns)) return true;
    }
  }
  return false;
}

}  // namespace cuda_portable
