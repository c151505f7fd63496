#include "report/json_parts.hpp"

#include <set>

#include "os/demangle.hpp"

namespace cuda_portable {
namespace {

nlohmann::json finding_as_json(const Finding& finding) {
  nlohmann::json row{{"code", finding.code->name},
                     {"severity", name_of(finding.severity)},
                     {"message", finding.headline},
                     {"details", finding.details},
                     {"fixes", finding.fixes}};
  if (!finding.gpu.empty()) row["gpu"] = finding.gpu;
  if (!finding.file.empty()) row["file"] = finding.file;
  if (!finding.kernels.empty()) {
    prefetch_demangled(finding.kernels);
    std::set<std::string> names;
    for (const auto& symbol : finding.kernels) names.insert(short_kernel_name(symbol));
    row["kernels"] = names;
  }
  return row;
}

nlohmann::json gaps_as_json(const std::vector<UnreadableFile>& files) {
  auto rows = nlohmann::json::array();
  for (const auto& [path, cause, is_data] : files) rows.push_back({{"path", path}, {"cause", cause}});
  return rows;
}

}  // namespace

nlohmann::json version_as_json(const std::optional<Version>& version) {
  return version ? nlohmann::json(version->text()) : nlohmann::json(nullptr);
}

nlohmann::json findings_as_json(const std::vector<Finding>& findings) {
  auto rows = nlohmann::json::array();
  for (const auto& finding : findings) rows.push_back(finding_as_json(finding));
  return rows;
}

std::string finish_json_report(nlohmann::json report, const ReportContext& context) {
  report["schema"] = 1;
  report["unreadable"] = gaps_as_json(context.gaps.unreadable);
  report["not_read"] = gaps_as_json(context.gaps.not_read);
  if (const auto& use = context.code_use)
    report["device_code"] = {{"bytes", use->bytes}, {"unused_bytes", use->unused_bytes}};
  if (const auto& tally = context.baseline)
    report["baseline"] = {{"accepted", tally->accepted}, {"stale", tally->stale}};
  return report.dump(2, ' ', true, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace cuda_portable
