#include "report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "shipped/repeated_causes.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::string describe_decider(const GpuSupport& row) {
  if (row.decided_by == nullptr) return "";
  const bool has_other = row.floor_set_by != nullptr && row.floor_set_by != row.decided_by;
  return row.decided_by->describe() + (has_other ? "; the driver by " + row.floor_set_by->describe() : "");
}

}  // namespace

Summary summarise(const std::vector<FileResult>& results, const ReportContext& context) {
  Summary summary{.command = "check",
                  .findings = gather_findings(results, context.verbose),
                  .closing_lines = context.closing_lines()};
  if (results.size() == 1 && !results[0].gpus.empty()) {
    summary.heading = results[0].path;
    summary.table = gpu_table(results[0]);
  } else {
    summary.table = file_table(results);
    if (!context.verbose) merge_like_rows(summary.table);
  }
  if (!results.empty() && results[0].lists_known_gpus)
    summary.caption = "Each GPU stands for its compute capability. Those not shown fail, or need another host CPU.";
  return summary;
}

Summary summarise(const SupportReport& report, const ReportContext& context) {
  Summary summary{.command = "supports",
                  .heading = fmt::format("{}: {}", context.subject, report.answer()),
                  .table = {{"GPU", "CC", "Driver", "Supported", "Needs driver", "Decided by"}},
                  .findings = report.causes(),
                  .closing_lines = context.closing_lines()};
  for (const auto& row : report.rows()) {
    summary.table.push_back({row.gpu.name, dotted_capability(row.gpu.sm),
                             row.gpu.driver ? row.gpu.driver->text() : "not judged", row.support,
                             row.floor ? text_or_unknown(row.floor->version) : "-", describe_decider(row)});
  }
  if (report.lists_known_gpus()) {
    summary.caption = "Each GPU stands for its compute capability. Name some with --gpu to see the causes.";
    if (!context.verbose && report.passes())
      std::erase_if(summary.findings, [](const Finding& finding) { return !finding.gpu.empty(); });
  }
  return summary;
}

Summary summarise_each(const SupportReport& report, const ReportContext& context) {
  Summary summary{.command = "supports", .table = {{"Package", "GPU code"}}, .closing_lines = context.closing_lines()};
  for (const auto& row : report.rows()) summary.table[0].emplace_back(gpu_with_driver(row.gpu));
  std::vector<std::size_t> order(report.packages().size());
  std::iota(order.begin(), order.end(), 0);
  const auto key = [&](std::size_t index) {
    const auto& id = report.packages()[index].id;
    return std::tuple(to_lower(id.name), Version::parse(id.version), id.version);
  };
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t left, std::size_t right) { return key(left) < key(right); });
  for (const auto index : order) {
    const auto& package = report.packages()[index];
    auto& cells =
        summary.table.emplace_back(std::vector<Cell>{package.describe(), std::string(name_of(package.code.kind))});
    for (const auto& row : report.rows())
      cells.push_back(package.is_for(row.gpu) ? Cell(row.standings[index].support) : Cell("-"));
    if (context.verbose) append(summary.findings, report.causes(&package));
  }
  if (!context.verbose && !report.passes()) summary.closing_lines.emplace_back("For the causes, add --verbose.");
  if (context.gaps.hide_code(false))
    summary.caption = "Not everything could be read, so these answers may be too good.";
  return summary;
}

Summary summarise(const ReleaseDiff& diff, const ReportContext& context) {
  const auto state = [](const GpuResult& result) {
    const bool shows_floor = loads(result.verdict) || (result.verdict == Verdict::partial && result.driver_floor);
    return Cell(result.verdict, shows_floor ? " from " + text_or_unknown(result.driver_floor) : "");
  };
  Summary summary{
      .command = "diff",
      .table = {{"GPU", "CC", "Old", "New", "Change"}},
      .caption = fmt::format("Device code: {} -> {}", format_bytes(diff.bytes_before), format_bytes(diff.bytes_after)),
      .findings = diff.findings,
      .closing_lines = context.closing_lines()};
  for (const auto& gpu : diff.gpus) {
    summary.table.push_back({gpu_with_driver(gpu.before.gpu), dotted_capability(gpu.before.gpu.sm), state(gpu.before),
                             state(gpu.after), gpu.change == Change::none ? "" : std::string(name_of(gpu.change))});
  }
  return summary;
}

}  // namespace cuda_portable
