#include "compat/gpu_limits.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "compat/facts.hpp"
#include "embedded/limits_json.hpp"
#include "support/arch.hpp"

namespace cuda_portable {
namespace {

const nlohmann::json& limits_table() {
  static const auto table = nlohmann::json::parse(embedded::limits_json);
  return table;
}

}  // namespace

std::uint64_t memory_of_product(const std::string& product) {
  return limits_table().at("memory_mib").at("products").value(product, std::uint64_t{0}) << 20U;
}

bool refuses_newer_look_ups(int branch) {
  const auto& branches = limits_table().at("strict_look_up").at("branches");
  return std::find(branches.begin(), branches.end(), branch) != branches.end();
}

std::optional<GpuLimits> limits_of(int sm, const std::string& product) {
  const auto& table = limits_table();
  constexpr int kib = 1024;
  const auto* architecture = facts().architecture(sm);
  for (const auto& row : table.at("limits")) {
    const int row_sm = parse_capability(row.value("cc", "")).value();
    if (row_sm != sm && (architecture == nullptr || row_sm != architecture->same_as)) continue;
    const auto has = [&](const char* feature) {
      return sm >= parse_capability(table.at("features").at(feature).value("from", "")).value();
    };
    return GpuLimits{.sm = sm,
                     .shared_per_block = row.value("block_shared_kib", 0) * kib,
                     .shared_per_multiprocessor = row.value("shared_kib", 0) * kib,
                     .reserved_shared = row.value("reserved_shared_kib", 0) * kib,
                     .shared_granularity = row.value("shared_granularity", 1),
                     .threads_per_multiprocessor = row.value("threads", 0),
                     .blocks_per_multiprocessor = row.value("blocks", 0),
                     .registers_per_block = row.value("block_registers", 0),
                     .multiprocessors = table.at("multiprocessors").at("products").value(product, 0),
                     .has_clusters = has("clusters"),
                     .has_tensor_maps = has("tensor_maps"),
                     .has_access_windows = has("access_windows")};
  }
  return std::nullopt;
}

}  // namespace cuda_portable
