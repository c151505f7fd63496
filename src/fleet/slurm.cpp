// sinfo, scontrol show node and gres.conf.
#include <algorithm>

#include "fleet/fleet.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

/// The types in "gpu:a100:4(S:0-1),gpu:2,shard:8"; an untyped GPU gives "".
std::vector<std::string> gres_types(std::string text) {
  int depth = 0;
  std::erase_if(text, [&](char letter) {
    depth += letter == '(' ? 1 : 0;
    const bool is_inside = depth > 0;
    depth -= letter == ')' && depth > 0 ? 1 : 0;
    return is_inside;
  });
  std::vector<std::string> types;
  for (const auto& item : split(text, " \t,;|\"")) {
    if (item.find(':') == std::string::npos) continue;
    auto fields = split(item, ":/=");
    if (!fields.empty() && to_lower(fields.front()) == "gres") fields.erase(fields.begin());
    if (fields.empty() || to_lower(fields.front()) != "gpu") continue;
    std::erase(fields, "no_consume");
    const auto count = parse_digits(fields.back());
    if (count == 0) continue;
    types.push_back(fields.size() > (count ? 2U : 1U) ? fields[1] : "");
  }
  return types;
}

/// The Key=Value pairs of a line, with the keys in lower case.
std::map<std::string, std::string> slurm_settings(std::string_view line) {
  std::map<std::string, std::string> settings;
  for (const auto& word : split(line.substr(0, line.find('#')), " \t")) {
    const auto equals = word.find('=');
    if (equals != std::string::npos) settings.emplace(to_lower(word.substr(0, equals)), word.substr(equals + 1));
  }
  return settings;
}

std::vector<std::string> features_cell(std::string_view line, std::optional<std::size_t> column) {
  const auto cells = split(line, " \t|");
  return column && *column < cells.size() ? split(cells[*column], ",") : std::vector<std::string>();
}

}  // namespace

void read_slurm(ListingLines lines, Fleet& fleet) {
  Sighting node;
  std::optional<std::size_t> features_column;
  const auto add = [&](const ListingLine& line, const std::string& type, const std::vector<std::string>& features) {
    // Features stand in only for a type that names no product: none at all, or a bare MIG profile.
    fleet.add({line.number, type, {}, {}, node.host_cpu, fleet.identify(type) ? std::vector<std::string>() : features});
  };
  for (const auto& line : lines) {
    auto settings = slurm_settings(line.text);
    if (settings.empty()) {
      const auto types = gres_types(std::string(line.text));
      for (const auto& type : types) add(line, type, features_cell(line.text, features_column));
      if (!types.empty()) continue;
      const auto titles = split(to_lower(line.text), " \t|");
      const auto title = std::find_if(titles.begin(), titles.end(),
                                      [](const std::string& each) { return each.ends_with("features"); });
      if (title != titles.end()) features_column = static_cast<std::size_t>(title - titles.begin());
      continue;
    }
    if (settings.contains("nodename")) node = {};
    if (settings.contains("arch")) node.host_cpu = settings["arch"];
    for (const char* key : {"availablefeatures", "features", "feature"}) {
      if (settings.contains(key)) node.hints = split(settings[key], ",");
    }
    if (to_lower(settings["name"]) == "gpu") add(line, settings["type"], {});
    for (const auto& type : gres_types(settings["gres"])) add(line, type, node.hints);
  }
}

}  // namespace cuda_portable
