#include "report/json_parts.hpp"
#include "report/json_report.hpp"
#include "report/table.hpp"

namespace cuda_portable {
namespace {

nlohmann::json package_as_json(const Package* package) {
  if (package == nullptr) return nullptr;
  const auto& version = package->id.version;
  return {{"name", package->id.name}, {"version", version.empty() ? nlohmann::json() : nlohmann::json(version)}};
}

/// "unknown" is a floor that we cannot tell; null is a floor that does not apply.
nlohmann::json floor_as_json(const std::optional<Floor>& floor) {
  return floor ? nlohmann::json(text_or_unknown(floor->version)) : nlohmann::json();
}

}  // namespace

std::string supports_as_json(const SupportReport& report, const ReportContext& context, const Search* search) {
  auto gpus = nlohmann::json::array();
  for (std::size_t gpu = 0; gpu < report.rows().size(); ++gpu) {
    const auto& row = report.rows()[gpu];
    auto packages = nlohmann::json::array();
    for (std::size_t index = 0; index < report.packages().size(); ++index) {
      if (!report.packages()[index].is_for(row.gpu)) continue;
      auto package = package_as_json(&report.packages()[index]);
      if (const auto* root = report.packages()[index].root) package["image"] = root->name;
      package["gpu_code"] = name_of(report.packages()[index].code.kind);
      package["supported"] = name_of(row.standings[index].support);
      package["driver_floor"] = floor_as_json(row.standings[index].floor);
      package["findings"] = findings_as_json(report.findings(gpu, index));
      packages.push_back(std::move(package));
    }
    gpus.push_back({{"gpu", row.gpu.name},
                    {"compute_capability", dotted_capability(row.gpu.sm)},
                    {"driver", version_as_json(row.gpu.driver)},
                    {"supported", name_of(row.support)},
                    {"driver_floor", floor_as_json(row.floor)},
                    {"decided_by", package_as_json(row.decided_by)},
                    {"driver_floor_set_by", package_as_json(row.floor_set_by)},
                    {"packages", packages}});
  }
  nlohmann::json document{{"ok", report.passes() && context.gaps.unreadable.empty()}, {"gpus", gpus}};
  if (search != nullptr) {
    document["found"] = search->found.empty() ? nlohmann::json() : nlohmann::json(search->found);
    document["requires"] = search->requirements;
    auto& rejected = document["rejected"] = nlohmann::json::array();
    for (const auto& [release, cause] : search->rejected) rejected.push_back({{"release", release}, {"cause", cause}});
  }
  return finish_json_report(std::move(document), context);
}

}  // namespace cuda_portable
