#include "planning/verdicts.hpp"

#include <fmt/ranges.h>

#include <array>

#include "assess/assess.hpp"
#include "findings/outcomes.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

Candidate planned_candidate(const BuildPlan& plan, const ImageName& image) {
  const auto* toolkit = facts().toolkit(plan.compiler.toolkit);
  // A toolkit that the tables lack writes newer PTX than any that they have.
  return {image, toolkit == nullptr ? Version(99, 0) : toolkit->ptx};
}

std::string planned_floor(const BuildPlan& plan, const ImageName& image, int sm, bool is_windows) {
  const auto floor = driver_floor({plan.compiler.toolkit, "", is_windows}, planned_candidate(plan, image), sm);
  return !floor.version ? "unknown" : floor.version->text() + (floor.confirmed ? "" : " (unconfirmed)");
}

}  // namespace

std::vector<Finding> judge_plan(const BuildPlan& plan) {
  std::vector<Candidate> candidates;
  for (const auto& image : plan.images) candidates.push_back(planned_candidate(plan, image));
  std::vector<Finding> findings;
  for (const auto& gpu : plan.gpus) {
    const auto machine = Machine::of(gpu);
    const auto choice = judge_images(candidates, {plan.compiler.toolkit, "", machine.is_windows}, machine);
    const bool is_in_doubt = choice.verdict == Verdict::unknown;
    const auto fit = loads(choice.verdict) ? Fit::loads : is_in_doubt ? Fit::in_doubt : Fit::blocked;
    const auto fault = assess(fit, choice, {}, {.doubt = Severity::warning});
    if (!fault) continue;
    auto& finding = findings.emplace_back(failure_finding("this build", gpu, choice));
    finding.code = fault->code;
    finding.severity = fault->severity;
    if (is_in_doubt) finding.headline = fmt::format("whether this build runs on {} is unknown.", gpu.describe());
    if (const auto reason = explain(choice, machine); !reason.empty())
      finding.details.push_back(fmt::format("Every fatbin: {}.", reason));
    if (const auto remedy = remedy_outside_the_images(choice.reason.cause)) finding.add_fix(*remedy);
  }
  return findings;
}

std::string plan_table(const BuildPlan& plan) {
  using Row = std::array<std::string, 5>;
  std::vector<Row> rows{{"GPU", "CC", "Runs", "Needs driver", "Declared driver"}};
  for (const auto& gpu : plan.gpus) {
    const auto image = pick_image(plan.images, gpu.sm).value_or(cubin_for(gpu.sm));
    rows.push_back({printable(gpu.name), dotted_capability(gpu.sm), image.text() + (image.is_jitted() ? " (JIT)" : ""),
                    planned_floor(plan, image, gpu.sm, Machine::of(gpu).is_windows),
                    gpu.driver ? gpu.driver->text() : "not judged"});
  }
  std::vector<std::string> ptx;
  for (const auto& image : plan.images) {
    if (image.is_plain_ptx()) ptx.push_back(image.text());
  }
  rows.push_back({"later GPUs", "", fmt::format("{} (JIT)", fmt::join(ptx, ", ")),
                  planned_floor(plan, ptx_for(plan.images.rbegin()->sm), 0, false), ""});
  std::array<std::size_t, std::tuple_size_v<Row>> widths{};
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths.at(column) = std::max(widths.at(column), row.at(column).size());
  }
  std::string table;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column)
      line += fmt::format("{:{}}  ", row.at(column), widths.at(column));
    table += fmt::format("  {}\n", trim(line));
  }
  return table;
}

}  // namespace cuda_portable
