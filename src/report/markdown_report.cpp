#include <fmt/format.h>

#include "report/summary.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::string as_markdown_text(std::string_view text, bool opens_line = true) {
  std::string escaped;
  for (const char letter : printable(trim(text))) {
    // At the start of a line these would open a list, or underline a heading.
    const bool follows_number = !escaped.empty() && escaped.find_first_not_of("0123456789") == std::string::npos;
    if (std::string_view(escaped.empty()  ? "-+="
                         : follows_number ? ".)"
                                          : "")
                .find(letter) != std::string_view::npos &&
        opens_line)
      escaped += '\\';
    if (letter == '<' || letter == '>' || letter == '&') {
      escaped += letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : "&amp;";
      continue;
    }
    if (std::string_view("\\`*_[]|~#!$@:").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string as_markdown_table(const Table& rows) {
  std::string text;
  for (const auto& row : rows) {
    for (const auto& cell : row) text += fmt::format("| {} ", as_markdown_text(cell.text, false));
    text += "|\n";
    if (&row != rows.data()) continue;
    for (std::size_t column = 0; column < row.size(); ++column) text += "|---";
    text += "|\n";
  }
  return text;
}

}  // namespace

std::string summary_as_markdown(const Summary& summary) {
  const auto paragraph = [](const std::string& text) { return text.empty() ? "" : as_markdown_text(text) + "\n\n"; };
  auto text = fmt::format("### cuda-portable {}\n\n{}", summary.command, paragraph(summary.heading));
  if (summary.table.size() > 1) text += as_markdown_table(summary.table) + "\n";
  text += paragraph(summary.caption);
  for (const auto& finding : merge_gpus(summary.findings)) {
    text += fmt::format("- **{}** {}\n", name_of(finding.severity), as_markdown_text(finding.headline));
    for (const auto& detail : finding.details) text += fmt::format("  - {}\n", as_markdown_text(detail));
    for (const auto& fix : finding.fixes) text += fmt::format("  - Fix: {}\n", as_markdown_text(fix));
  }
  for (const auto& line : summary.closing_lines) text += "\n" + as_markdown_text(line) + "\n";
  return text;
}

}  // namespace cuda_portable
