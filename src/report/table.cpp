#include "report/table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "os/files.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

/// The folder or package that holds every file is named once, so that the first column stays narrow.
void move_shared_place_to_heading(Table& rows) {
  if (rows.size() < 2) return;
  std::string shared = rows[1][0].text;
  for (std::size_t row = 2; row < rows.size(); ++row) {
    const auto& path = rows[row][0].text;
    shared.erase(std::mismatch(shared.begin(), shared.end(), path.begin(), path.end()).first, shared.end());
  }
  // A package's member is "<package>!<name>", and its whole name is kept.
  const auto end = shared.find('!') != std::string::npos ? shared.rfind('!') : shared.rfind('/');
  if (end == std::string::npos) return;
  const auto place = last_name(shared.substr(0, end));
  if (place.find_first_not_of('.') == std::string::npos) return;
  rows[0][0].text = "In " + place;
  for (std::size_t row = 1; row < rows.size(); ++row) rows[row][0].text.erase(0, end + 1);
}

}  // namespace

std::string text_or_unknown(const std::optional<Version>& version) { return version ? version->text() : "unknown"; }

std::string gpu_with_driver(const Gpu& gpu) { return gpu.driver ? gpu.name + "@" + gpu.driver->text() : gpu.name; }

std::string gpu_with_capability(const Gpu& gpu) { return fmt::format("{} ({})", gpu.name, dotted_capability(gpu.sm)); }

void merge_like_rows(Table& rows) {
  constexpr std::size_t most_rows = 25;
  constexpr std::size_t longest_name = 60;
  if (rows.size() <= most_rows + 1) return;
  Table merged{rows.front()};
  std::map<std::string, std::pair<std::size_t, std::size_t>> place_and_count;
  for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
    std::string verdicts;
    for (auto cell = row->begin() + 1; cell != row->end(); ++cell) verdicts += cell->text + ",";
    if (place_and_count.try_emplace(verdicts, merged.size(), 0).first->second.second++ == 0) merged.push_back(*row);
  }
  for (const auto& [verdicts, group] : place_and_count) {
    auto& name = merged[group.first].front().text;
    if (group.second == 1) continue;
    if (name.size() > longest_name) name = "..." + name.substr(name.size() - longest_name);
    name += fmt::format(" and {} more", group.second - 1);
  }
  rows = std::move(merged);
}

Table gpu_table(const FileResult& result) {
  Table rows{{"GPU", "CC", result.lists_known_gpus ? "From driver" : "Driver", "Verdict", "Runs"}};
  for (const auto& [gpu, verdict, error, images, floor] : result.gpus) {
    if (result.lists_known_gpus && verdict == Verdict::fail) continue;
    std::vector<std::string> runs;
    for (const auto& image : images) runs.push_back(image.text());
    if (error != 0) runs.push_back(fmt::format("error {}", error));
    const auto driver = gpu.driver ? gpu.driver->text() : "not judged";
    rows.push_back({gpu.name, dotted_capability(gpu.sm), result.lists_known_gpus ? text_or_unknown(floor) : driver,
                    verdict, fmt::format("{}", fmt::join(runs, ", "))});
  }
  return rows;
}

Table file_table(const std::vector<FileResult>& results) {
  std::vector<const FileResult*> judged;
  Table rows(1, {Cell("File")});
  for (const auto& result : results) {
    if (result.gpus.empty()) continue;
    judged.push_back(&result);
    rows.push_back({result.path});
  }
  move_shared_place_to_heading(rows);
  // The files of a container image are judged only for the GPUs of its host.
  std::vector<std::string> columns;
  for (const auto* file : judged) {
    for (const auto& cell : file->gpus) add_once(columns, gpu_with_driver(cell.gpu));
  }
  for (const auto& column : columns) {
    std::vector<Cell> cells;
    bool is_of_interest = false;
    for (const auto* file : judged) {
      const auto cell = std::find_if(file->gpus.begin(), file->gpus.end(),
                                     [&](const GpuResult& each) { return gpu_with_driver(each.gpu) == column; });
      if (cell == file->gpus.end()) {
        cells.emplace_back("-");
        continue;
      }
      is_of_interest |= !file->lists_known_gpus || cell->verdict != Verdict::fail;
      const auto floor = cell->driver_floor ? cell->driver_floor->branch().text() : "?";
      cells.emplace_back(cell->verdict, file->lists_known_gpus && loads(cell->verdict) ? " " + floor : "");
    }
    if (!is_of_interest) continue;
    rows[0].emplace_back(column);
    for (std::size_t row = 0; row < judged.size(); ++row) rows[row + 1].push_back(cells[row]);
  }
  return rows;
}

}  // namespace cuda_portable
