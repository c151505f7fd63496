#include "shipped/support_report.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "compat/package_facts.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

using ShortfallGroups = std::vector<std::vector<PackageShortfall>>;

/// Keeps the order in which the keys first occur.
template <typename KeyOf>
ShortfallGroups merge_groups(const ShortfallGroups& groups, const KeyOf& key_of) {
  ShortfallGroups merged;
  std::map<decltype(key_of(groups.front())), std::size_t> places;
  for (const auto& group : groups) {
    const auto [place, is_new] = places.try_emplace(key_of(group), merged.size());
    auto& into = is_new ? merged.emplace_back() : merged[place->second];
    into.insert(into.end(), group.begin(), group.end());
  }
  return merged;
}

bool is_mere_limit(const PackageShortfall& each) { return support_with(each.shortfall->lack) == Support::limited; }

/// A limit is told for each package, whatever the GPU. A failure is told for each GPU, whatever the package; then
/// GPUs on which the same files fail are told together.
ShortfallGroups group_by_cause(const ShortfallGroups& singles) {
  const auto by_gpu = merge_groups(singles, [](const auto& group) {
    const auto& each = group.front();
    const void* owner = is_mere_limit(each) ? static_cast<const void*>(each.package) : each.row;
    if (each.shortfall->lack == Lack::optional_part) owner = nullptr;
    return std::tuple(each.shortfall->lack, each.shortfall->code, owner);
  });
  auto groups = merge_groups(by_gpu, [](const auto& group) {
    std::set<std::pair<const void*, const void*>> files;
    for (const auto& each : group) files.emplace(each.shortfall->file, each.shortfall->compiler);
    const auto& first = *group.front().shortfall;
    return std::tuple(first.lack, first.code, first.choice.reason.limit, files);
  });
  std::stable_sort(groups.begin(), groups.end(), [](const auto& left, const auto& right) {
    return left.front().shortfall->lack < right.front().shortfall->lack;
  });
  return groups;
}

}  // namespace

SupportReport::SupportReport(std::vector<Package> packages, const std::vector<Gpu>& gpus, const Settings& settings,
                             Baseline& baseline)
    : packages_(std::move(packages)),
      rows_(answer_support(packages_, gpus, settings.grid_drivers, settings.is_unseen)),
      settings_(settings) {
  for (const auto& row : rows_) {
    for (std::size_t index = 0; index < packages_.size(); ++index) {
      for (const auto& shortfall : row.standings[index].shortfalls) {
        const PackageShortfall each{&packages_[index], &row, &shortfall};
        if (!baseline.is_in_use() || !baseline.accepts(describe_shortfalls({each}, false))) shortfalls_.push_back(each);
      }
    }
  }
}

bool SupportReport::runs_somewhere() const {
  return std::any_of(rows_.begin(), rows_.end(), [](const auto& row) { return row.support <= Support::limited; });
}

bool SupportReport::passes() const {
  if (settings_.lists_known_gpus) return runs_somewhere();
  return !settings_.is_unseen && std::all_of(shortfalls_.begin(), shortfalls_.end(), is_mere_limit);
}

bool SupportReport::predates_a_gpu() const {
  return std::any_of(shortfalls_.begin(), shortfalls_.end(), [](const PackageShortfall& each) {
    const auto& shortfall = *each.shortfall;
    const int sm = each.row->gpu.sm;
    const auto range = toolkits_for(sm);
    if (shortfall.lack == Lack::compiler) return range && shortfall.compiler->build.toolkit < range->first;
    return (shortfall.lack == Lack::nothing_loads || shortfall.lack == Lack::hole) &&
           std::all_of(shortfall.images.begin(), shortfall.images.end(),
                       [&](const ImageName& image) { return image.sm < sm; });
  });
}

Finding SupportReport::word(const std::vector<PackageShortfall>& alike, bool verbose) const {
  auto finding = describe_shortfalls(alike, verbose);
  if (settings_.lists_known_gpus && finding.severity == Severity::error && runs_somewhere())
    finding.severity = Severity::warning;
  return finding;
}

std::string SupportReport::answer() const {
  if (std::all_of(rows_.begin(), rows_.end(), [](const auto& row) { return row.decided_by == nullptr; }) &&
      std::all_of(packages_.begin(), packages_.end(),
                  [](const auto& each) { return each.code.kind == GpuCode::none; })) {
    return settings_.is_unseen ? "Unknown: no GPU code was found, but not everything could be read."
                               : "It has no GPU code of its own.";
  }
  std::map<Support, std::vector<std::string>> names;
  std::set<Version> floors;
  for (const auto& row : rows_) {
    const bool does_run = row.support <= Support::limited;
    const auto is_namesake = [&](const GpuSupport& other) { return &other != &row && other.gpu.name == row.gpu.name; };
    const bool is_about_driver =
        row.gpu.driver && ((!does_run && row.floor) || std::any_of(rows_.begin(), rows_.end(), is_namesake));
    names[does_run ? Support::yes : row.support].push_back(row.gpu.name +
                                                           (is_about_driver ? "@" + row.gpu.driver->text() : ""));
    if (row.floor && row.floor->version) floors.insert(*row.floor->version);
  }
  const bool is_whole = std::all_of(packages_.begin(), packages_.end(),
                                    [](const auto& each) { return each.requirements_not_judged.empty(); });
  const char* const runs = is_whole ? "Runs on" : "Its own code runs on";
  std::vector<std::string> sentences;
  for (const auto& [support, gpus] : names) {
    sentences.push_back(fmt::format("{} {}.",
                                    support == Support::yes  ? runs
                                    : support == Support::no ? "Does not run on"
                                                             : "Unknown on",
                                    list_in_words(gpus, gpus.size())));
  }
  if (settings_.is_unseen) sentences.emplace_back("Not everything could be read.");
  if (floors.size() == 1) sentences.push_back(fmt::format("Needs driver {}.", floors.begin()->text()));
  if (floors.size() > 1)
    sentences.push_back(fmt::format("Needs driver {} to {}, by GPU.", floors.begin()->text(), floors.rbegin()->text()));
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::vector<Finding> SupportReport::causes(const Package* only) const {
  ShortfallGroups singles;
  for (const auto& each : shortfalls_) {
    // On a GPU that is ruled out, what else would be missing, or would need a newer driver, is of no interest.
    const bool is_moot = each.row->support == Support::no &&
                         (support_with(each.shortfall->lack) != Support::no ||
                          (!each.row->floor && is_mended_by_compat(each.shortfall->choice.reason.cause)));
    if (only != nullptr ? each.package == only : settings_.verbose || !is_moot) singles.push_back({each});
  }
  std::vector<Finding> all;
  for (const auto& group : group_by_cause(singles)) all.push_back(word(group, settings_.verbose));
  for (std::size_t index = 0; index < packages_.size(); ++index) {
    if (only == nullptr || only == &packages_[index]) append(all, describe_package(packages_[index], index, rows_));
  }
  return all;
}

std::vector<Finding> SupportReport::findings(std::size_t row, std::size_t package) const {
  std::vector<Finding> all;
  for (const auto& each : shortfalls_) {
    if (each.row == &rows_[row] && each.package == &packages_[package]) all.push_back(word({each}, settings_.verbose));
  }
  append(all, describe_package(packages_[package], package, {&rows_[row], 1}));
  return all;
}

}  // namespace cuda_portable
