#include "assess/fleet_support.hpp"

#include <algorithm>

#include "compat/container_rules.hpp"

namespace cuda_portable {
namespace {

PackageStanding assess_image(const Root& image, const Gpu& gpu) {
  PackageStanding standing;
  if (image.is_absent) {
    standing.add({{Lack::doubt, codes::unreadable}, nullptr, nullptr, {}, "the index lists it, but it was not pulled"});
  } else if (const auto unmet = find_unmet_requirement(image.requirements, gpu)) {
    standing.add({{unmet->answer == Answer::no ? Lack::container : Lack::doubt, codes::container_refused},
                  nullptr,
                  nullptr,
                  {},
                  unmet->text});
  }
  if (const auto floor = oldest_admitted_driver(image.requirements, gpu)) standing.raise_floor({floor});
  return standing;
}

/// Where no driver would help, the driver is not blamed.
PackageStanding standing_with_driver(const Package& package, Gpu gpu) {
  if (!package.is_for(gpu)) return {};
  if (package.is_image) return assess_image(*package.root, gpu);
  if (package.must_have_gpu_code && package.code.kind == GpuCode::none)
    return {Support::no, {}, {{{Lack::gpu_code, codes::no_device_code}}}};
  if (package.root != nullptr && !gpu.forward_compat) gpu.forward_compat = package.root->compat_cuda;
  auto any_driver = gpu;
  any_driver.driver.reset();
  auto with_any = assess_package(package.code, Machine::of(any_driver));
  if (with_any.support == Support::no) with_any.floor.reset();
  if (!gpu.driver || with_any.support == Support::no) return with_any;
  auto standing = assess_package(package.code, Machine::of(gpu));
  // This driver may run another of a library's builds than the best one.
  const bool runs_lower = standing.support <= Support::limited && standing.floor && with_any.floor &&
                          standing.floor->version < with_any.floor->version;
  if (with_any.support != Support::unknown && !runs_lower) standing.floor = with_any.floor;
  return standing;
}

bool is_beyond_any_driver(const PackageStanding& standing) {
  return standing.support == Support::no && !standing.floor;
}

void sum_up_packages(const std::vector<Package>& packages, GpuSupport& row) {
  std::pair<Support, bool> worst{Support::yes, false};
  for (std::size_t index = 0; index < packages.size(); ++index) {
    const auto& standing = row.standings[index];
    if (const std::pair gravity(standing.support, is_beyond_any_driver(standing)); gravity > worst) {
      worst = gravity;
      row.decided_by = &packages[index];
    }
    if (!standing.floor) continue;
    const auto before = row.floor.value_or(Floor());
    row.floor = before;
    row.floor->raise_to(*standing.floor);
    if (row.floor->version != before.version) row.floor_set_by = &packages[index];
  }
  row.support = worst.first;
  if (worst.second) {
    row.floor.reset();
    row.floor_set_by = nullptr;
  }
  if (row.decided_by == nullptr) row.decided_by = row.floor_set_by;
}

}  // namespace

std::vector<GpuSupport> answer_support(const std::vector<Package>& packages, const std::vector<Gpu>& gpus,
                                       const std::vector<Version>& grid_drivers, bool is_unseen) {
  const auto best = is_unseen ? Support::unknown : Support::yes;
  std::vector<GpuSupport> rows;
  for (auto gpu : gpus) {
    auto& row = rows.emplace_back(GpuSupport{gpu});
    for (const auto& package : packages) row.standings.push_back(standing_with_driver(package, gpu));
    sum_up_packages(packages, row);
    if (best > row.support) row.decided_by = nullptr;
    row.support = std::max(row.support, best);
    for (const auto& driver : grid_drivers) {
      gpu.driver = driver;
      auto& worst = row.by_grid_driver.emplace_back(best);
      for (const auto& package : packages) worst = std::max(worst, standing_with_driver(package, gpu).support);
    }
  }
  return rows;
}

}  // namespace cuda_portable
