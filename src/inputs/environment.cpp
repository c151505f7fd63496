#include "inputs/environment.hpp"

#include <algorithm>

#include "support/paths.hpp"
#include "support/text.hpp"

namespace cuda_portable {

bool adds_to_import_path(std::string_view label) {
  const auto name = label.substr(label.rfind('/') + 1);
  return label.substr(0, label.size() - name.size()).ends_with("-packages/") &&
         (name.ends_with(".pth") || name.ends_with(".egg-link") ||
          (name.starts_with('_') && name.ends_with(".py") && name.find("editable") != std::string_view::npos));
}

std::vector<std::string> read_import_paths(std::string_view label, const std::string& text) {
  std::vector<std::string> paths;
  if (!label.ends_with(".py")) {
    for (auto& line : split(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0), "\n")) {
      const bool is_code = line.starts_with("import ") || line.starts_with("import\t");
      if (!is_code && !line.starts_with('#') && line != "." && line != "./") paths.push_back(std::move(line));
    }
    if (label.ends_with(".egg-link")) paths.resize(std::min<std::size_t>(paths.size(), 1));
    return paths;
  }
  // Each build backend writes its own module, and all of them spell out absolute paths.
  for (auto at = text.find('/'); at != std::string::npos; at = text.find('/', at + 1)) {
    const char quote = at == 0 ? ' ' : text[at - 1];
    const auto end =
        quote == '\'' || quote == '"' ? text.find_first_of(std::string{quote, '\n'}, at) : std::string::npos;
    if (end != std::string::npos && text[end] == quote && text.find('/', at + 1) < end)
      add_once(paths, text.substr(at, end - at));
  }
  return paths;
}

std::vector<fs::path> find_inherited_sites(const fs::path& folder) {
  std::map<std::string, std::string> settings;
  for (const auto& line : split(read_text_file(folder / "pyvenv.cfg").value_or(""), "\n"))
    settings[to_lower(trim(line.substr(0, line.find('='))))] = trim(line.substr(line.find('=') + 1));
  if (to_lower(settings["include-system-site-packages"]) != "true") return {};
  const fs::path home = settings["home"];
  std::vector<fs::path> sites{home / "Lib/site-packages"};
  std::error_code missing;
  const auto prefix = (home / "..").lexically_normal();
  const fs::path user = environment_value("HOME").value_or("");
  for (const auto& entry : fs::directory_iterator(folder / "lib", missing)) {
    const auto python = entry.path().filename();
    sites.insert(sites.end(),
                 {user / ".local/lib" / python / "site-packages", prefix / "local/lib" / python / "dist-packages",
                  prefix / "local/lib" / python / "site-packages", prefix / "local/lib64" / python / "site-packages",
                  prefix / "lib" / python / "site-packages", prefix / "lib64" / python / "site-packages",
                  prefix / "lib/python3/dist-packages"});
  }
  std::erase_if(sites, [&](const fs::path& site) { return !fs::is_directory(site, missing); });
  return sites;
}

}  // namespace cuda_portable
