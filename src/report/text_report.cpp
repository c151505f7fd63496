#include "report/text_report.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.hpp"

namespace cuda_portable {
namespace {

using TableRow = std::vector<std::string>;

std::string format_table(const std::vector<TableRow>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column)
      line += fmt::format("{:{}}  ", row[column], widths[column]);
    text += fmt::format("  {}\n", printable(trim(line)));
  }
  return text;
}

std::string text_or_unknown(const std::optional<Version>& version) { return version ? version->text() : "unknown"; }

}  // namespace

std::string findings_as_text(const std::vector<Finding>& findings) {
  std::string text;
  for (const auto& finding : findings) {
    const char* prefix = finding.severity == Severity::error     ? "error: "
                         : finding.severity == Severity::warning ? "warning: "
                                                                 : "";
    text += fmt::format("{}{}\n", prefix, printable(finding.headline));
    for (const auto& detail : finding.details) text += fmt::format("  {}\n", printable(detail));
    for (const auto& fix : finding.fixes) text += fmt::format("  Fix: {}\n", printable(fix));
  }
  return text;
}

std::string check_as_text(const FileResult& result) {
  std::vector<TableRow> rows{{"GPU", "CC", "Driver", "Verdict", "Runs"}};
  for (const auto& [gpu, verdict, error, images] : result.gpus) {
    std::vector<std::string> runs;
    for (const auto& image : images) runs.push_back(image.text());
    if (error != 0) runs.push_back(fmt::format("error {}", error));
    rows.push_back({gpu.name, dotted_capability(gpu.sm), gpu.driver ? gpu.driver->text() : "not judged",
                    std::string(name_of(verdict)), fmt::format("{}", fmt::join(runs, ", "))});
  }
  const auto table = result.gpus.empty() ? "" : fmt::format("{}\n{}", printable(result.path), format_table(rows));
  return table + findings_as_text(result.findings);
}

std::string inventory_as_text(const Inventory& inventory) {
  const auto path = printable(inventory.path);
  if (inventory.images.empty()) return fmt::format("{}: no device code\n", path);
  auto text = fmt::format("{}: {} of device code in {}{}{}\n", path, format_bytes(inventory.bytes),
                          count_of(inventory.containers, "container"), inventory.cpus.empty() ? "" : ", host ",
                          fmt::join(inventory.cpus, ", "));
  std::vector<TableRow> rows{{"Image", "Count", "Stored", "Unpacked", "Compression"}};
  for (const auto& [name, totals] : inventory.images) {
    std::vector<std::string_view> methods;
    for (const auto method : totals.compression) methods.push_back(name_of(method));
    rows.push_back({name.text(), std::to_string(totals.count), format_bytes(totals.stored_bytes),
                    format_bytes(totals.unpacked_bytes), fmt::format("{}", fmt::join(methods, ", "))});
  }
  text += format_table(rows);
  text +=
      fmt::format("  Built with CUDA {}. Oldest driver: {} for cubins, {}.\n", text_or_unknown(inventory.toolkit),
                  text_or_unknown(inventory.cubin_floor),
                  inventory.has_ptx ? text_or_unknown(inventory.jit_floor) + " for JIT" : "and there is no PTX to JIT");
  if (inventory.kernels) {
    text += fmt::format("  {}:\n", count_of(inventory.kernels->size(), "kernel"));
    for (const auto& symbol : *inventory.kernels) text += fmt::format("    {}\n", printable(demangle(symbol)));
  }
  return text;
}

}  // namespace cuda_portable
