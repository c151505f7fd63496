// The planner (CMake) and the tool judge the same cases, and must agree on every part of each verdict.
// Set CUDA_PORTABLE_ALL_CASES to try the whole product in place of a seeded sample.
#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <random>
#include <set>

#include "catch.hpp"
#include "compat/selection.hpp"
#include "findings/codes.hpp"
#include "os/process.hpp"
#include "os/scratch.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

struct JudgedCase {
  std::string gpu;
  std::string compat;
  std::string images;
  std::string toolkit;
  bool uses_zstd = false;
  bool is_windows = false;

  [[nodiscard]] std::string line() const {
    return fmt::format("{}|{}|{}|{}|{:d}|{:d}", gpu, compat, images, toolkit, uses_zstd, is_windows);
  }
};

/// The values of each axis; a case is one index into their product.
class CaseSpace {
 public:
  [[nodiscard]] std::size_t size() const {
    return gpus_.size() * drivers_.size() * compat_.size() * images_.size() * toolkits_.size() * systems_.size() * 2;
  }

  [[nodiscard]] JudgedCase at(std::size_t index) const {
    const auto next = [&](const std::vector<std::string>& axis) {
      const auto& value = axis[index % axis.size()];
      index /= axis.size();
      return value == "-" ? std::string() : value;
    };
    JudgedCase chosen;
    chosen.gpu = next(gpus_);
    if (const auto driver = next(drivers_); !driver.empty()) chosen.gpu += "@" + driver;
    chosen.compat = next(compat_);
    chosen.images = next(images_);
    chosen.toolkit = next(toolkits_);
    chosen.is_windows = next(systems_) == "Windows";
    chosen.uses_zstd = index == 1;
    return chosen;
  }

 private:
  std::vector<std::string> gpus_ = split(
      "K80,Jetson Nano,V100,Xavier,T4,A100,RTX3090,RTX A6000,8.7,Orin,8.8,L4,H100,B200,10.1,10.7,Thor,RTX5090,13.0",
      ",");
  std::vector<std::string> drivers_ = split(
      "- 470.42.01 525.60.11 527.41 528.10 535.104.05 540.3.0 540.4.0 550.54.13 570 575.51.02 580.65.06 595.78 610 700",
      " ");
  std::vector<std::string> compat_ = split("- - 12.8 13.0 14.0", " ");
  std::vector<std::string> images_ = split(
      "sm_35 sm_53 sm_70 sm_72 compute_70,sm_75 sm_80 sm_86 sm_90 compute_90,sm_80,sm_87 sm_88 compute_52,compute_80 "
      "compute_90a,"
      "sm_90 sm_90a sm_100f compute_100f,sm_100a sm_101a sm_103 sm_120,sm_110 compute_120 lto_80",
      ",");
  std::vector<std::string> toolkits_ = split("11.8 12.0 12.6 12.9 13.0 13.5 13.9 14.0", " ");
  std::vector<std::string> systems_ = split("Linux Windows", " ");
};

std::string verdict_of_tool(const JudgedCase& subject) {
  auto gpu = parse_gpu(subject.gpu);
  gpu.forward_compat = Version::parse(subject.compat);
  const auto machine = subject.is_windows ? Machine::of(gpu).on_windows() : Machine::of(gpu);
  const Build build{Version::parse(subject.toolkit), "", machine.is_windows};
  const auto* toolkit = facts().toolkit(build.toolkit.value());
  const auto ptx = toolkit == nullptr ? Version(99, 0) : toolkit->ptx;
  std::vector<Candidate> candidates;
  std::vector<Candidate> readable;
  for (const auto& name : split(subject.images, " ")) {
    candidates.push_back({ImageName::parse(name).value(), ptx, subject.uses_zstd});
    readable.push_back({candidates.back().name});
  }
  const auto choice = judge_images(candidates, build, machine);
  // A verdict that something overrules names no image, so ask which would be picked were all of them readable.
  const auto picked = choose_image(readable, machine).candidate;
  const auto image = picked ? candidates[*picked] : Candidate{ImageName::parse("sm_10").value(), {}, subject.uses_zstd};
  const auto floor = driver_floor(build, image, gpu.sm).version;
  const auto* doubt_or_no = choice.verdict == Verdict::unknown ? "unknown" : "no";
  return fmt::format("{}|{}|{}|{}|{}", loads(choice.verdict) ? "yes" : doubt_or_no, Code::of(choice.cause())->name,
                     Code::of(choice.reason.cause)->name, picked ? image.name.text() : "",
                     floor ? floor->text() : "unknown");
}

std::vector<std::string> verdicts_of_planner(const std::vector<JudgedCase>& cases) {
  const Scratch scratch;
  const auto file = scratch.path() / "cases";
  std::ofstream stream(file);
  for (const auto& subject : cases) stream << subject.line() << '\n';
  stream.close();
  const auto [result, text] =
      run_captured({"cmake", "-DCASES=" + file.string(), "-P", TEST_DATA "/../cmake/judge_cases.cmake"},
                   scratch.path() / "verdicts");
  INFO(text.substr(0, 1000));
  REQUIRE(result.succeeded());
  return split(text, "\n");
}

std::vector<JudgedCase> chosen_cases() {
  const CaseSpace space;
  const bool wants_all = std::getenv("CUDA_PORTABLE_ALL_CASES") != nullptr;
  std::mt19937_64 random(9);
  std::vector<JudgedCase> cases;
  for (std::size_t index = 0; index < (wants_all ? space.size() : 1200); ++index)
    cases.push_back(space.at(wants_all ? index : random() % space.size()));
  return cases;
}

}  // namespace

TEST_CASE("the planner and the tool give the same verdicts", "[differential]") {
  const auto cases = chosen_cases();
  const auto verdicts = verdicts_of_planner(cases);
  REQUIRE(verdicts.size() == cases.size());
  std::set<std::string> outcomes;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    INFO(cases[index].line());
    const auto& verdict = verdicts[index];
    CHECK(verdict == verdict_of_tool(cases[index]));
    outcomes.insert(verdict.substr(0, verdict.find('|', verdict.find('|') + 1)));
  }
  for (const auto* outcome :
       {"yes|", "no|no-image", "no|driver-too-old", "no|ptx-too-new", "no|compression-too-new", "no|past-last-cuda",
        "no|past-last-driver", "no|before-first-driver", "unknown|before-first-driver", "unknown|toolkit-unknown",
        "unknown|compat-unconfirmed", "unknown|driver-build-unconfirmed", "unknown|image-rule-unconfirmed"}) {
    INFO(outcome);
    CHECK(outcomes.contains(outcome));
  }
}

}  // namespace cuda_portable
