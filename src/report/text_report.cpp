#include "report/text_report.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "os/demangle.hpp"
#include "os/parallel.hpp"
#include "report/summary.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::string painted(const Cell& cell) {
  static const std::map<std::string_view, int> colours{{"cubin", 32},   {"yes", 32},  {"jit", 36}, {"limited", 36},
                                                       {"partial", 33}, {"fail", 31}, {"no", 31},  {"unknown", 35}};
  return cell.style.empty() ? cell.text : fmt::format("\x1b[{}m{}\x1b[0m", colours.at(cell.style), cell.text);
}

std::string format_table(Table rows, bool in_colour = false) {
  std::vector<std::size_t> widths(rows.front().size());
  for (auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column].text = printable(row[column].text);
      widths[column] = std::max(widths[column], row[column].text.size());
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      line += (in_colour ? painted(row[column]) : row[column].text) +
              std::string(widths[column] - row[column].text.size() + 2, ' ');
    }
    text += fmt::format("  {}\n", trim(line));
  }
  return text;
}

std::string list_kernel_names(const KernelNames& symbols, const KernelLimits& limits) {
  auto entries = demangle_all(symbols);
  parallel_for(entries.size(), [&](std::size_t index) {
    entries[index] = fmt::format("    {}\n{}", printable(entries[index]), limits.as_text(symbols[index], "      "));
  });
  return fmt::format("  {}:\n{}", count_of(entries.size(), "kernel"), fmt::join(entries, ""));
}

}  // namespace

std::string findings_as_text(const std::vector<Finding>& findings) {
  std::string text;
  for (const auto& finding : merge_gpus(findings)) {
    const char* prefix = finding.severity == Severity::error     ? "error: "
                         : finding.severity == Severity::warning ? "warning: "
                                                                 : "";
    text += fmt::format("{}{}{}\n", prefix, printable(finding.headline),
                        finding.code == codes::summary ? "" : fmt::format(" [{}]", finding.code->name));
    for (const auto& detail : finding.details) text += fmt::format("  {}\n", printable(detail));
    for (const auto& fix : finding.fixes) text += fmt::format("  Fix: {}\n", printable(fix));
  }
  return text;
}

std::string summary_as_text(const Summary& summary, bool in_colour) {
  const auto line = [](const std::string& text) { return text.empty() ? "" : printable(text) + "\n"; };
  auto text = line(summary.heading) + (summary.table.size() > 1 ? format_table(summary.table, in_colour) : "") +
              line(summary.caption) + findings_as_text(summary.findings);
  for (const auto& closing : summary.closing_lines) text += line(closing);
  return text;
}

std::string inventory_as_text(const Inventory& inventory) {
  const auto path = printable(inventory.path);
  if (inventory.images.empty()) return fmt::format("{}: no device code\n", path);
  auto text = fmt::format("{}: {} of device code in {}{}{}\n", path, format_bytes(inventory.bytes),
                          count_of(inventory.containers, "fatbin"), inventory.cpus.empty() ? "" : ", host ",
                          fmt::join(inventory.cpus, ", "));
  Table rows{{"Image", "Count", "Stored", "Unpacked", "Compression", "From driver"}};
  for (const auto& [name, totals] : inventory.images) {
    std::vector<std::string_view> methods;
    for (const auto method : totals.compression) methods.push_back(name_of(method));
    rows.push_back({name.text(), std::to_string(totals.count), format_bytes(totals.stored_bytes),
                    format_bytes(totals.unpacked_bytes), fmt::format("{}", fmt::join(methods, ", ")),
                    text_or_unknown(totals.floor.version)});
  }
  text += format_table(rows);
  text += fmt::format(
      "  Built with CUDA {}. Oldest driver: {} for cubins, {}.\n", text_or_unknown(inventory.toolkit),
      text_or_unknown(inventory.cubin_floor.version),
      inventory.jit_floor ? text_or_unknown(inventory.jit_floor->version) + " for JIT" : "and there is no PTX to JIT");
  if (inventory.may_hold_more)
    text += "  NVIDIA's libraries may keep more code outside the named sections; --scan finds it.\n";
  if (inventory.kernels) text += list_kernel_names(*inventory.kernels, inventory.kernel_limits);
  return text;
}

}  // namespace cuda_portable
