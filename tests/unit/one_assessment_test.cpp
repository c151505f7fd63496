// Holds the commands to each other on random files. They may differ only where their policies say so.
#include <fmt/ranges.h>

#include <random>

#include "assess/fleet_support.hpp"
#include "catch.hpp"
#include "os/scratch.hpp"
#include "planned/plan_check.hpp"
#include "shipped/release_diff.hpp"
#include "shipped/software.hpp"
#include "synthetic.hpp"

namespace cuda_portable {
namespace {

std::set<std::string_view> error_codes(const std::vector<Finding>& findings) {
  std::set<std::string_view> names;
  for (const auto& finding : findings) {
    if (finding.severity == Severity::error) names.insert(finding.code->name);
  }
  return names;
}

/// What each command says of a package of these files on one GPU.
struct FourAnswers {
  std::set<std::string_view> check;
  bool has_doubt = false;
  bool does_anything_load = false;
  std::set<std::string_view> post_build;
  Support supports = Support::unknown;
  bool diff_passes = false;

  FourAnswers(const std::vector<std::string>& files, const Gpu& gpu) {
    const Scratch scratch;
    const Tree tree;
    SoftwareCollector collector(SketchScope::of({gpu}));
    Release before({gpu});
    Release after({gpu});
    const auto sound = synthetic::object_of_units({{"sm_75 sm_80 sm_90 sm_100 sm_120", {"old"}, {}, {12, 0}}});
    for (const auto& bytes : files) {
      // A name of letters, since files that differ only in a number would be builds of one library.
      const auto path = (scratch.path() / (std::string(after.files.size() + 1, 'a') + ".so")).string();
      write_file_atomically(path, bytes);
      const auto code = synthetic::read(bytes, path);
      const auto result = assess_file({*code}, {gpu}, {});
      check.merge(error_codes(result.findings));
      for (const auto& row : result.gpus) does_anything_load |= row.verdict != Verdict::fail;
      has_doubt |= error_codes(assess_file({*code}, {gpu}, {.doubt = Severity::warning}).findings) !=
                   error_codes(result.findings);
      Plan plan;
      plan.binary = path;
      plan.gpus = {{gpu}};
      plan.is_planned = false;
      plan.may_lack_kernels = true;
      post_build.merge(error_codes(check_against_plan(Subject(plan))));
      collector.add(*code);
      before.add(*synthetic::read(sound, path), nullptr);
      after.add(*code, nullptr);
    }
    const auto packages = arrange_packages(collector.sort_into_packages(tree, {scratch.path().string()}), tree);
    supports = answer_support(packages, {gpu}, {}, false).at(0).support;
    diff_passes = !error_codes(compare_releases(before, after, true).findings).contains("gpu-lost");
  }
};

}  // namespace

TEST_CASE("check, supports, diff and the post-build check agree") {
  std::mt19937 random(19);
  const auto one_of = [&](const auto& choices) { return choices[random() % choices.size()]; };
  const synthetic::Names images{"sm_75",   "sm_80",  "sm_86",      "sm_90",      "sm_90a",
                                "sm_100f", "sm_120", "compute_75", "compute_90", "compute_120"};
  const std::vector<Version> toolkits{{12, 0}, {12, 8}, {13, 0}};
  const auto gpus =
      parse_gpu_list("T4,A100@525.60.13,A100@550.54.14,L4@570,H100,H100@535,H100@580,B200@580.1,RTX5090@590");
  std::set<Support> seen;
  for (int round = 0; round < 400; ++round) {
    std::vector<std::string> files;
    std::string story;
    for (auto count = 1 + random() % 2; count > 0; --count) {
      std::vector<synthetic::Unit> units;
      const auto toolkit = one_of(toolkits);
      for (auto left = 1 + random() % 2; left > 0; --left) {
        const std::set own{one_of(images), one_of(images), one_of(images)};
        units.push_back({fmt::format("{}", fmt::join(own, " ")),
                         {std::string(1 + story.size(), 'k')},
                         {},
                         toolkit,
                         random() % 4 == 0});
        story += fmt::format("[{}] {} {}; ", units.back().images, toolkit.text(), units.back().is_zstd);
      }
      files.push_back(synthetic::object_of_units(units));
    }
    if (random() % 4 == 0) {
      files.push_back(synthetic::object({}, {{"cuGreenCtxGetId"}}));
      story += "and host code";
    }
    const auto gpu = one_of(gpus);
    INFO(story << " on " << gpu.describe());
    const FourAnswers says(files, gpu);
    seen.insert(says.supports);
    // A build only warns of a doubt, and only `supports` tolerates specialised code.
    if (!says.has_doubt) CHECK(says.post_build == says.check);
    CHECK((says.supports == Support::yes) == says.check.empty());
    if (!says.does_anything_load) CHECK(says.supports == Support::no);
    CHECK(says.diff_passes == says.check.empty());
  }
  CHECK(seen.size() == 4);
}

TEST_CASE("LTO-IR gets one answer: it serves its own GPU and later ones") {
  const auto ir = synthetic::object({{"__nv_relfatbin", synthetic::container({"lto_80", {"k"}, {}, {12, 8}})}});
  const FourAnswers served({ir}, parse_gpu("H100"));
  CHECK((served.check.empty() && served.post_build.empty() && served.supports == Support::yes && served.diff_passes));
  const FourAnswers older({ir}, parse_gpu("T4"));
  CHECK(
      (!older.check.empty() && older.post_build == older.check && older.supports == Support::no && !older.diff_passes));
}

}  // namespace cuda_portable
