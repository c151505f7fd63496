// A report for people, before it is written as text, Markdown or the top of a page.
#pragma once

#include "report/context.hpp"
#include "report/table.hpp"
#include "shipped/release_diff.hpp"
#include "shipped/support_report.hpp"

namespace cuda_portable {

struct Summary {
  std::string command;
  std::string heading{};
  Table table{};
  std::string caption{};
  std::vector<Finding> findings{};
  std::vector<std::string> closing_lines{};
};

Summary summarise(const std::vector<FileResult>& results, const ReportContext& context);
Summary summarise(const SupportReport& report, const ReportContext& context);
/// The same with a row for each package, and no answer for them all.
Summary summarise_each(const SupportReport& report, const ReportContext& context);
Summary summarise(const ReleaseDiff& diff, const ReportContext& context);

std::string summary_as_markdown(const Summary& summary);

}  // namespace cuda_portable
