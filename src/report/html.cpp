#include "report/html.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace cuda_portable {
namespace {

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2128; background: #fff; max-width: 80rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.3rem; margin-bottom: .6rem } h2 { font-size: 1.1rem; margin: 1.6rem 0 .5rem } h3 { font-size: 1rem }
h1, li, summary, .name { overflow-wrap: anywhere } td.name:first-child { min-width: 7rem }
.answer { font-size: 1.15rem; padding: .7rem 1rem; border-radius: 6px; margin: 0 }
.scroll { overflow-x: auto; margin: .5rem 0 } table { border-collapse: collapse; font-size: 13px }
th, td { border: 1px solid #dde; padding: .25rem .5rem; text-align: left } th { background: #f4f5f8 }
.cubin, .yes { background: #c9ecd3 } .jit, .limited { background: #d3e5fb } .partial { background: #fde6b0 }
.fail, .no { background: #f9d0cf } .unknown { background: #e4e4e8 }
.tag { display: inline-block; font-size: 12px; padding: 0 .45rem; border-radius: 4px; margin: 1px 2px; white-space: nowrap }
.legend { list-style: none; padding: 0; margin: .4rem 0; font-size: 13px } .legend .tag { min-width: 4rem; text-align: center }
.grid td, .grid th { white-space: nowrap; padding: .25rem .3rem; font-size: 12px; min-width: 0 }
summary { cursor: pointer; padding: .2rem 0 } .fold { border-top: 1px solid #dde; padding: .15rem 0 }
.fold > div { margin: .3rem 0 .8rem 1.2rem } .fold > summary > b { display: inline-block; min-width: 20rem }
.chart { width: 100% } .chart td { border: 0; white-space: nowrap } .chart td:last-child { width: 100% }
.bar { display: inline-block; height: 1em; vertical-align: middle; background: #3a76c4 } .unused { background: #e69f3c }
</style>
)";

std::string_view class_of(const Cell& cell) { return cell.style.empty() ? "name" : cell.style; }

std::string html_tag(const Cell& cell) {
  return fmt::format("<span class=\"tag {}\">{}</span>", class_of(cell), html_text(cell.text));
}

}  // namespace

std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    const bool is_markup = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

std::string html_table(const Table& rows) {
  std::string html = "<div class=scroll><table>\n";
  for (const auto& row : rows) {
    html += "<tr>";
    for (const auto& cell : row) {
      html += &row == rows.data() ? fmt::format("<th>{}", html_text(cell.text))
                                  : fmt::format("<td class={}>{}", class_of(cell), html_text(cell.text));
    }
    html += '\n';
  }
  return html + "</table></div>\n";
}

std::string html_findings(const std::vector<Finding>& findings) {
  std::string html;
  for (const auto& finding : findings) {
    const auto headline = fmt::format("<b>{}:</b> {}", name_of(finding.severity), html_text(finding.headline));
    if (finding.details.empty() && finding.fixes.empty()) {
      html += fmt::format("<p>{}</p>\n", headline);
      continue;
    }
    html += fmt::format("<details><summary>{}</summary><ul>", headline);
    for (const auto& detail : finding.details) html += fmt::format("<li>{}", html_text(detail));
    for (const auto& fix : finding.fixes) html += fmt::format("<li>Fix: {}", html_text(fix));
    html += "</ul></details>\n";
  }
  return html;
}

std::string html_fold(const std::string& title, const std::vector<Cell>& cells, const std::string& body) {
  auto html = fmt::format("<details class=fold><summary><b>{}</b> ", html_text(title));
  for (const auto& cell : cells) html += html_tag(cell);
  return fmt::format("{}</summary><div>\n{}</div></details>\n", html, body);
}

std::string html_grid(const Table& grid, const Legend& legend) {
  auto html = "<h2>GPU by driver branch</h2>\n<div class=grid>" + html_table(grid) +
              "</div><ul class=legend aria-label=Legend>\n";
  for (const auto& [cell, meaning] : legend) html += fmt::format("<li>{} {}\n", html_tag(cell), html_text(meaning));
  return html + "</ul>\n";
}

std::string html_page(std::string_view command, const ReportContext& context, const Cell& answer,
                      const std::string& top, const std::string& packages) {
  auto html = fmt::format("{0}<title>{1}: cuda-portable {2}</title>\n<h1>cuda-portable {2}: {1}</h1>\n", page_head,
                          html_text(context.subject), command);
  html += fmt::format("<p class=\"answer {}\">{}</p>\n", class_of(answer), html_text(answer.text));
  html += html_findings(gaps_as_findings(context.gaps)) + top;
  for (const auto& line : context.closing_lines()) html += fmt::format("<p>{}</p>\n", html_text(line));
  return html + (packages.empty() ? "" : "<h2>Packages and files</h2>\n") + packages + "</html>\n";
}

}  // namespace cuda_portable
