#include "inputs/links.hpp"

#include "os/platform.hpp"
#include "support/paths.hpp"

namespace cuda_portable {

std::string link_destination(std::string_view root, std::string_view path, std::string_view text) {
  if (root.ends_with('/')) root.remove_suffix(1);
  const auto from = text.starts_with('/') ? "" : leading_folders(path.substr(root.size()));
  return std::string(root) + normal_path(("/" + from).append(text));
}

std::optional<std::string> follow_links(
    std::string path, const std::function<std::optional<std::string>(const std::string&)>& destination_of) {
  constexpr int most_links = 40;
  int links = 0;
  for (std::size_t end = 0; end < path.size();) {
    end = std::min(path.find('/', end + 1), path.size());
    const auto destination = destination_of(path.substr(0, end));
    if (!destination) continue;
    if (++links > most_links) return std::nullopt;
    path.replace(0, end + (destination->ends_with('/') && end < path.size() ? 1 : 0), *destination);
    end = 0;
  }
  return path;
}

std::optional<std::string> follow_links_in_root(const std::string& root, const std::string& path) {
  const auto start = link_destination(root, root, "/" + path.substr(root.size()));
  return follow_links(start, [&](const std::string& each) -> std::optional<std::string> {
    std::error_code no_link;
    const auto text = each.size() > root.size() ? fs::read_symlink(each, no_link) : fs::path();
    return text.empty() ? std::nullopt : std::optional(link_destination(root, each, path_text(text)));
  });
}

}  // namespace cuda_portable
