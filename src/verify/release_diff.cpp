#include "verify/release_diff.hpp"

#include <fmt/format.h>

#include <array>

namespace cuda_portable {
namespace {

Verdict combined(Verdict left, Verdict right) {
  if (left == right) return left;
  if (loads(left) && loads(right)) return Verdict::jit;
  const auto has = [&](Verdict verdict) { return left == verdict || right == verdict; };
  return has(Verdict::fail) || has(Verdict::partial) ? Verdict::partial : Verdict::unknown;
}

int reach_of(Verdict verdict) { return loads(verdict) ? 2 : verdict == Verdict::partial ? 1 : 0; }

Change classify_change(const GpuResult& before, const GpuResult& after) {
  if (reach_of(after.verdict) != reach_of(before.verdict)) {
    return reach_of(after.verdict) < reach_of(before.verdict) ? Change::lost : Change::gained;
  }
  if (before.driver_floor && after.driver_floor && *before.driver_floor != *after.driver_floor) {
    return *after.driver_floor > *before.driver_floor ? Change::floor_raised : Change::floor_lowered;
  }
  if (before.verdict == after.verdict) return Change::none;
  return after.verdict == Verdict::jit ? Change::now_jit : Change::now_cubin;
}

}  // namespace

void Release::add(const FileResult& file, std::uint64_t device_code_bytes) {
  bytes += device_code_bytes;
  if (gpus.empty()) {
    gpus = file.gpus;
    return;
  }
  for (std::size_t index = 0; index < gpus.size(); ++index) {
    auto& all = gpus[index];
    const auto& one = file.gpus.at(index);
    all.verdict = combined(all.verdict, one.verdict);
    all.images.insert(one.images.begin(), one.images.end());
    all.driver_floor = std::max(all.driver_floor, one.driver_floor);
  }
}

std::string_view name_of(Change change) {
  constexpr std::array<std::string_view, 7> names{"none",          "lost",    "gained",   "floor_raised",
                                                  "floor_lowered", "now_jit", "now_cubin"};
  return names.at(static_cast<std::size_t>(change));
}

ReleaseDiff compare_releases(const Release& before, const Release& after) {
  ReleaseDiff diff{{}, before.bytes, after.bytes, {}};
  const auto known = known_gpus();
  for (std::size_t index = 0; index < known.size(); ++index) {
    const auto result = [&](const Release& release) {
      return release.gpus.empty() ? GpuResult{known[index], Verdict::fail, 0, {}, {}} : release.gpus.at(index);
    };
    GpuChange gpu{result(before), result(after)};
    if (reach_of(gpu.before.verdict) + reach_of(gpu.after.verdict) == 0) continue;
    gpu.change = classify_change(gpu.before, gpu.after);
    const auto who = known[index].describe();
    const auto add = [&](Severity severity, std::string headline) {
      diff.findings.push_back({severity, std::move(headline), {}, {}});
    };
    if (gpu.change == Change::lost) {
      add(Severity::error, fmt::format("{} is lost: it was {}, and is {}.", who, name_of(gpu.before.verdict),
                                       name_of(gpu.after.verdict)));
    } else if (gpu.change == Change::floor_raised) {
      add(Severity::error, fmt::format("{} loses drivers: it needed {}, and needs {}.", who,
                                       gpu.before.driver_floor->text(), gpu.after.driver_floor->text()));
    } else if (gpu.change == Change::now_jit) {
      add(Severity::warning, fmt::format("{} had cubins, and now JITs.", who));
    }
    diff.gpus.push_back(std::move(gpu));
  }
  return diff;
}

}  // namespace cuda_portable
