#include "gpu_tests/rehearsal_report.hpp"

#include "os/demangle.hpp"
#include "report/json_parts.hpp"
#include "report/summary.hpp"
#include "report/text_report.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

nlohmann::json kernel_names_as_json(const std::set<std::string>& symbols) {
  prefetch_demangled({symbols.begin(), symbols.end()});
  auto names = nlohmann::json::array();
  for (const auto& symbol : symbols) names.push_back(short_kernel_name(symbol));
  return names;
}

}  // namespace

std::string rehearsal_as_text(const RehearsalResult& result) {
  return findings_as_text(result.findings) + (result.skip ? fmt::format("skipped: {}\n", printable(*result.skip)) : "");
}

std::string rehearsals_as_table(const std::vector<RehearsalResult>& results) {
  Summary summary;
  summary.table = {{"GPU", "Outcome", "Kernels rehearsed", "Not rehearsed"}};
  for (const auto& result : results) {
    summary.table.push_back({result.gpu.describe(), result.outcome(), std::to_string(result.rehearsed.size()),
                             std::to_string(result.not_rehearsed.size())});
  }
  return "\n" + summary_as_text(summary, false);
}

std::string rehearsals_as_json(const std::vector<RehearsalResult>& results) {
  auto rows = nlohmann::json::array();
  for (const auto& result : results) {
    rows.push_back({{"gpu", result.gpu.name},
                    {"compute_capability", dotted_capability(result.gpu.sm)},
                    {"driver", version_as_json(result.gpu.driver)},
                    {"outcome", result.outcome()},
                    {"skip_reason", result.skip ? nlohmann::json(*result.skip) : nlohmann::json()},
                    {"findings", findings_as_json(result.findings)},
                    {"kernels",
                     {{"rehearsed", kernel_names_as_json(result.rehearsed)},
                      {"not_rehearsed", kernel_names_as_json(result.not_rehearsed)}}}});
  }
  const nlohmann::json report{{"schema", 1}, {"gpus", rows}};
  return report.dump(2, ' ', true, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace cuda_portable
