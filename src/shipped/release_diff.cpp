#include "shipped/release_diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "assess/assess.hpp"
#include "findings/outcomes.hpp"
#include "predict/prediction.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

/// What a release's files support together: the worst verdict and the highest floor.
GpuResult result_of_release(const Release& release, std::size_t index) {
  GpuResult all{release.gpus[index], Verdict::fail, 0, {}, {}};
  bool is_floor_known = true;
  bool is_first = true;
  for (const auto& results : release.results) {
    const auto& one = results[index];
    if (one.counts) all.verdict = std::exchange(is_first, false) ? one.verdict : combined(all.verdict, one.verdict);
    if (all.error == 0) all.error = one.error;
    all.images.insert(one.images.begin(), one.images.end());
    all.driver_floor = std::max(all.driver_floor, one.driver_floor);
    is_floor_known = is_floor_known && (one.driver_floor || !loads(one.verdict) || !one.counts);
  }
  if (!is_floor_known) all.driver_floor.reset();
  return all;
}

/// Folders and packages carry versions in their names, so files are matched by their own names alone.
std::map<std::string, Verdict> verdicts_by_file_name(const Release& release, std::size_t index) {
  std::map<std::string, Verdict> verdicts;
  for (const auto& file : release.files) {
    const auto verdict = release.result_of(file, index).verdict;
    const auto entry = verdicts.try_emplace(file.name, verdict).first;
    entry->second = combined(entry->second, verdict);
  }
  return verdicts;
}

int reach_of(Verdict verdict) { return loads(verdict) ? 2 : verdict == Verdict::partial ? 1 : 0; }

/// Even where another file had made the release `partial` already, a file that lost the GPU is a loss.
std::vector<std::string> describe_file_losses(const Release& before, const Release& after, std::size_t index,
                                              GpuChange& gpu) {
  const auto earlier = verdicts_by_file_name(before, index);
  std::vector<std::string> losses;
  for (const auto& [name, verdict] : verdicts_by_file_name(after, index)) {
    const auto was = earlier.find(name);
    const bool is_new = was == earlier.end();
    if (is_new ? gpu.change != Change::lost || loads(verdict) : reach_of(verdict) >= reach_of(was->second)) continue;
    gpu.lost_files.push_back(name);
    losses.push_back(is_new ? fmt::format("{} is new, with the verdict {}.", name, name_of(verdict))
                            : fmt::format("{} went from {} to {}.", name, name_of(was->second), name_of(verdict)));
  }
  return losses;
}

/// Kernels show a loss within a file that was `partial` already, and in a file that was renamed.
KernelNames find_lost_kernels(const Release& before, const Release& after, std::size_t index) {
  KernelNames lost;
  for (const auto& [name, tallies] : after.kernels) {
    if (tallies[index].failing == 0) continue;
    const auto was = before.kernels.find(name);
    if (was != before.kernels.end() && tallies[index].failing > was->second[index].failing &&
        tallies[index].loading < was->second[index].loading) {
      lost.push_back(name);
    }
  }
  return lost;
}

std::vector<std::string> describe_files_at_floor(const Release& release, std::size_t index, const Version& floor) {
  std::vector<std::string> lines;
  for (const auto& file : release.files) {
    if (release.result_of(file, index).driver_floor == floor) lines.push_back(fmt::format("{} needs it.", file.name));
  }
  return lines;
}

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

void Release::add(const DeviceCode& code, const Root* root) {
  if (!code.has_kernels() && !code.calls_cuda()) return;
  if (code.has_kernels()) bytes += code.binary().device_code_bytes();
  code.prefetch_kernel_names();
  kernel_limits.add(code);
  std::vector<FileOnGpu> own;
  std::map<const Container*, std::vector<std::optional<Verdict>>> verdicts;
  for (std::size_t index = 0; index < gpus.size(); ++index) {
    if (root != nullptr && !root->serves(gpus[index])) {
      own.push_back({Verdict::cubin, 0, {}, {}, false});
      continue;
    }
    const auto prediction = predict(code, Machine::of(gpus[index]));
    const bool counts = code.has_kernels() || prediction.host_failure;
    own.push_back({counts ? prediction.verdict : Verdict::cubin, prediction.error, prediction.images,
                   driver_floor(code, prediction).version, counts});
    const auto note = [&](const Outcome& outcome, Verdict verdict) {
      verdicts.try_emplace(outcome.container, gpus.size()).first->second[index] = verdict;
    };
    for (const auto& outcome : prediction.outcomes) {
      if (outcome.counts()) note(outcome, Verdict::cubin);
    }
    for (const auto& [fault, outcome] : assess(prediction, false, {})) {
      if (outcome != nullptr) note(*outcome, outcome->verdict);
    }
  }
  const auto same = std::find(results.begin(), results.end(), own);
  files.push_back({own_name(code.binary().path), static_cast<std::size_t>(same - results.begin())});
  if (same == results.end()) results.push_back(std::move(own));
  for (const auto& [container, by_gpu] : verdicts) {
    for (const auto& name : code.kernel_names(*container).value_or(KernelNames())) {
      auto& tallies = kernels.try_emplace(name, gpus.size()).first->second;
      for (std::size_t index = 0; index < gpus.size(); ++index) {
        tallies[index].loading += loads(by_gpu[index].value_or(Verdict::unknown)) ? 1 : 0;
        tallies[index].failing += by_gpu[index] == Verdict::fail ? 1 : 0;
      }
    }
  }
}

std::string_view name_of(Change change) {
  constexpr std::array<std::string_view, 7> names{"none",          "lost",    "gained",   "floor_raised",
                                                  "floor_lowered", "now_jit", "now_cubin"};
  return names.at(static_cast<std::size_t>(change));
}

Verdict combined(Verdict left, Verdict right) {
  if (left == right) return left;
  if (loads(left) && loads(right)) return Verdict::jit;
  const auto has = [&](Verdict verdict) { return left == verdict || right == verdict; };
  return has(Verdict::fail) || has(Verdict::partial) ? Verdict::partial : Verdict::unknown;
}

std::vector<std::string> ReleaseDiff::particulars_of(const Finding& finding) const {
  std::vector<std::string> particulars;
  for (const auto& gpu : gpus) {
    if (gpu.after.gpu.name != finding.gpu) continue;
    particulars.insert(particulars.end(), gpu.lost_files.begin(), gpu.lost_files.end());
    if (gpu.change == Change::floor_raised) particulars.push_back(gpu.after.driver_floor.value().text());
  }
  return particulars;
}

ReleaseDiff compare_releases(const Release& before, const Release& after, bool were_gpus_named) {
  ReleaseDiff diff{{}, before.bytes, after.bytes, {}};
  const auto& known = before.gpus;
  bool runs_somewhere = false;
  for (std::size_t index = 0; index < known.size(); ++index) {
    GpuChange gpu{result_of_release(before, index), result_of_release(after, index)};
    if (reach_of(gpu.before.verdict) + reach_of(gpu.after.verdict) == 0) {
      if (were_gpus_named) diff.gpus.push_back(std::move(gpu));
      continue;
    }
    runs_somewhere = true;
    gpu.change = classify_change(gpu.before, gpu.after);
    auto losses = describe_file_losses(before, after, index, gpu);
    if (!losses.empty()) gpu.change = Change::lost;
    if (after.files.size() == 1) {
      losses.clear();
      gpu.lost_files.clear();
    }
    auto lost_kernels = find_lost_kernels(before, after, index);
    if (!lost_kernels.empty()) {
      gpu.change = Change::lost;
      losses.push_back(fmt::format("It lost {}.", describe_kernels(lost_kernels)));
    }
    const auto who = known[index].describe();
    const auto add = [&](Code code, Severity severity, std::string headline) {
      diff.findings.push_back(
          {.code = code, .severity = severity, .headline = std::move(headline), .gpu = known[index].name});
    };
    if (gpu.change == Change::lost) {
      add(codes::gpu_lost, Severity::error,
          gpu.before.verdict == gpu.after.verdict
              ? fmt::format("{} is lost to more of the release than before.", who)
              : fmt::format("{} is lost: it went from {} to {}.", who, name_of(gpu.before.verdict),
                            name_of(gpu.after.verdict)));
      diff.findings.back().details = std::move(losses);
      diff.findings.back().kernels = std::move(lost_kernels);
    } else if (gpu.change == Change::floor_raised) {
      // A named driver that the new release still runs on has lost nothing.
      add(codes::floor_raised, known[index].driver ? Severity::warning : Severity::error,
          fmt::format("{} loses drivers: it needed {}, and needs {}.", who, gpu.before.driver_floor->text(),
                      gpu.after.driver_floor->text()));
      if (after.files.size() > 1)
        diff.findings.back().details = describe_files_at_floor(after, index, *gpu.after.driver_floor);
    } else if (gpu.change == Change::now_jit) {
      add(codes::now_jit, Severity::warning, fmt::format("{} had cubins, and now JITs.", who));
    }
    diff.gpus.push_back(std::move(gpu));
  }
  append(diff.findings, after.kernel_limits.find_shrunk_blocks(before.kernel_limits));
  // A gate that compares nothing with nothing must not pass.
  if (!runs_somewhere)
    diff.findings.push_back(
        {codes::no_device_code, Severity::error,
         fmt::format("neither release has device code that runs on a {} GPU.", were_gpus_named ? "named" : "known")});
  return diff;
}

}  // namespace cuda_portable
