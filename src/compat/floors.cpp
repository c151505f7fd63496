#include "compat/floors.hpp"

#include <algorithm>

#include "compat/facts.hpp"

namespace cuda_portable {
namespace {

const Toolkit* first_toolkit_reading(const Version& ptx) {
  const auto& toolkits = facts().toolkits;
  const auto found = std::find_if(toolkits.begin(), toolkits.end(), [&](const Toolkit& row) { return row.ptx >= ptx; });
  return found == toolkits.end() ? nullptr : &*found;
}

}  // namespace

std::optional<Version> runtime_floor(const Version& toolkit, bool windows) {
  const auto floor = facts().major_floors.find(toolkit.major_number());
  if (floor == facts().major_floors.end()) return std::nullopt;
  // The first toolkit of a major also runs on the earlier driver that it shipped with.
  const auto* row = facts().toolkit(toolkit);
  return row == nullptr ? floor->second.on(windows) : std::min(floor->second.on(windows), row->driver.on(windows));
}

std::optional<Version> ptx_floor(const Version& ptx, bool windows) {
  const auto* toolkit = first_toolkit_reading(ptx);
  if (toolkit == nullptr) return std::nullopt;
  return toolkit->driver.on(windows);
}

Version feature_floor(const std::string& feature, bool windows) {
  return facts().toolkit(facts().feature_cuda.at(feature))->driver.on(windows);
}

std::optional<Version> toolkit_of_ptx(const Version& ptx) {
  const auto* toolkit = first_toolkit_reading(ptx);
  if (toolkit == nullptr || toolkit->ptx != ptx) return std::nullopt;
  return toolkit->version;
}

std::optional<Version> branch_of_cuda(const Version& cuda) {
  const auto* toolkit = facts().toolkit(cuda);
  if (toolkit == nullptr) return std::nullopt;
  return toolkit->driver.on_linux.branch();
}

bool is_windows_number(const Version& driver) {
  const auto& toolkits = facts().toolkits;
  const auto any = [&](const auto& holds) { return std::any_of(toolkits.begin(), toolkits.end(), holds); };
  if (std::count(driver.text().begin(), driver.text().end(), '.') != 1) return false;
  return any([&](const Toolkit& row) { return row.driver.on_windows.text() == driver.text(); }) ||
         (driver > toolkits.front().driver.on_linux &&
          !any([&](const Toolkit& row) { return row.driver.on_linux.branch() == driver.branch(); }));
}

Version comparable_driver(int sm, const Version& driver) {
  const auto* architecture = facts().architecture(sm);
  if (architecture == nullptr || !architecture->is_tegra) return driver;
  const auto jetson = facts().jetson_branch_cuda.find(driver.major_number());
  if (jetson == facts().jetson_branch_cuda.end()) return driver.branch();
  return branch_of_cuda(jetson->second).value_or(driver.branch());
}

}  // namespace cuda_portable
