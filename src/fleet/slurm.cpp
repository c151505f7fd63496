// sinfo, scontrol show node and gres.conf.
#include <fmt/format.h>

#include <algorithm>

#include "fleet/fleet.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::string without_parentheses(std::string text) {
  int depth = 0;
  std::erase_if(text, [&](char letter) {
    depth += letter == '(' ? 1 : 0;
    const bool is_inside = depth > 0;
    depth -= letter == ')' && depth > 0 ? 1 : 0;
    return is_inside;
  });
  return text;
}

/// The types in "gpu:a100:4(S:0-1),gpu:2,shard:8"; an untyped GPU gives "".
std::vector<std::string> gres_types(std::string_view text) {
  std::vector<std::string> types;
  for (const auto& item : split(without_parentheses(std::string(text)), " \t,;|\"")) {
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

/// "milan,a40", and "GPU_SKU:A40" as some sites write it.
std::vector<std::string> feature_names(std::string_view text) {
  auto names = split(text, ",");
  for (auto& name : names) name.erase(0, name.rfind(':') + 1);
  return names;
}

/// What sinfo's header says of its columns.
class SinfoColumns {
 public:
  void read_header(std::string_view line) {
    const auto header = to_lower(line);
    const auto titles = split(header, " \t|");
    const auto features =
        std::find_if(titles.begin(), titles.end(), [](const std::string& each) { return each.ends_with("features"); });
    if (features != titles.end()) features_index_ = static_cast<std::size_t>(features - titles.begin());
    const auto start = (" " + header).find(" gres ");
    if (start == std::string::npos) return;
    const auto next = header.find_first_not_of(' ', start + 4);
    gres_start_ = start;
    // One space before the next title is a separator, not padding.
    gres_width_ = next == start + 5 ? 0 : std::min(next, header.size()) - start;
    is_gres_last_ = next == std::string::npos;
  }

  [[nodiscard]] std::vector<std::string> features(std::string_view line) const {
    const auto cells = split(line, " \t|");
    return features_index_ && *features_index_ < cells.size() ? feature_names(cells[*features_index_])
                                                              : std::vector<std::string>();
  }

  /// The GRES cell if it fills a column of fixed width, which sinfo cuts without a mark.
  [[nodiscard]] std::optional<std::string_view> full_gres_cell(std::string_view line) const {
    if (gres_width_ == 0 || line.size() < gres_start_) return std::nullopt;
    auto cell = line.substr(gres_start_);
    cell = cell.substr(0, cell.find(' '));
    // Spaces after the last title are no width if a row is longer.
    if (is_gres_last_ && cell.size() > gres_width_) return std::nullopt;
    const bool is_full = cell.size() + (is_gres_last_ ? 0 : 1) >= gres_width_ && cell.find(':') != std::string::npos;
    return is_full ? std::optional(cell.substr(0, gres_width_)) : std::nullopt;
  }

 private:
  std::optional<std::size_t> features_index_;
  std::size_t gres_start_ = 0;
  std::size_t gres_width_ = 0;
  bool is_gres_last_ = false;
};

/// Cut short, "gpu:a100:4" reads as an A10, and a node's second kind of GPU is gone.
void guard_against_cut_cell(std::size_t line, std::string_view cell, Fleet& fleet) {
  constexpr std::string_view remedy = "List it without a width, as with sinfo -o \"%P %G %f\"";
  const auto items = without_parentheses(std::string(cell));
  if (!parse_digits(items.substr(items.rfind(':') + 1)))
    fleet.refuse(line, fmt::format("sinfo cut '{}' short. {}", cell, remedy));
  fleet.warn_once(line, fmt::format("'{}' fills its column, so sinfo may have cut off more GPUs. {}", cell, remedy));
}

}  // namespace

void read_slurm(ListingLines lines, Fleet& fleet) {
  Sighting node;
  SinfoColumns columns;
  const auto add = [&](const ListingLine& line, const std::string& type, const std::vector<std::string>& features) {
    // Features stand in only for a type that names no product: none at all, or a bare MIG profile.
    fleet.add({line.number, type, {}, {}, node.host_cpu, fleet.identify(type) ? std::vector<std::string>() : features});
  };
  for (const auto& line : lines) {
    auto settings = slurm_settings(line.text);
    if (settings.empty()) {
      if (const auto cell = columns.full_gres_cell(line.text)) guard_against_cut_cell(line.number, *cell, fleet);
      const auto types = gres_types(line.text);
      for (const auto& type : types) add(line, type, columns.features(line.text));
      if (types.empty()) columns.read_header(line.text);
      continue;
    }
    if (settings.contains("nodename")) node = {};
    if (settings.contains("arch")) node.host_cpu = settings["arch"];
    for (const char* key : {"availablefeatures", "features", "feature"}) {
      if (settings.contains(key)) node.hints = feature_names(settings[key]);
    }
    if (to_lower(settings["name"]) == "gpu") add(line, settings["type"], {});
    for (const auto& type : gres_types(settings["gres"])) add(line, type, node.hints);
  }
}

}  // namespace cuda_portable
