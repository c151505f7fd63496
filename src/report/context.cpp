#include "report/context.hpp"

#include <fmt/format.h>

#include "findings/finding.hpp"
#include "support/text.hpp"

namespace cuda_portable {

std::vector<Finding> gaps_as_findings(const InputGaps& gaps) {
  std::vector<Finding> findings;
  for (const auto& gap : gaps.unreadable)
    findings.push_back({.code = codes::unreadable, .headline = gap.cause, .file = gap.path});
  for (const auto& gap : gaps.not_read)
    findings.push_back({.code = codes::not_read, .headline = gap.cause, .file = gap.path});
  return findings;
}

std::vector<std::string> ReportContext::closing_lines() const {
  std::vector<std::string> lines;
  if (verbose && code_use && code_use->unused_bytes > 0) {
    lines.push_back(fmt::format("These GPUs never use {} of the {} of device code ({}%).",
                                format_bytes(code_use->unused_bytes), format_bytes(code_use->bytes),
                                code_use->unused_bytes * 100 / code_use->bytes));
  }
  if (baseline) {
    lines.push_back(
        fmt::format("The baseline accepts {}{}.", count_of(baseline->accepted, "finding"),
                    baseline->stale == 0 ? "" : fmt::format(", and lists {} not found here", baseline->stale)));
  }
  if (points_to_supports) {
    lines.emplace_back(
        "`check` holds every file to every GPU. To learn whether the package is of use on them, run `cuda-portable "
        "supports`.");
  }
  return lines;
}

}  // namespace cuda_portable
