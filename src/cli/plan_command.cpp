#include "cli/fleet_commands.hpp"
#include "os/scratch.hpp"
#include "planning/spelling.hpp"
#include "planning/verdicts.hpp"
#include "report/text_report.hpp"
#include "wrapped_build/find_nvcc.hpp"

namespace cuda_portable {

int plan_command(const PlanOptions& options) {
  const auto fleet = options.fleet.settings();
  const auto nvcc = options.nvcc.empty() ? find_nvcc() : options.nvcc;
  if (!nvcc) throw InputError("a plan depends on the toolkit, but there is no nvcc. Put one on PATH, or give --nvcc");
  const Scratch scratch;
  const auto plan = make_plan({fleet.gpus, fleet.driver, options.ptx.empty() ? fleet.ptx : options.ptx},
                              ask_nvcc(*nvcc, scratch.path()));
  const auto findings = judge_plan(plan);
  fmt::print(stderr, "{}", findings_as_text(findings));
  if (has_errors(findings)) return exit_bad_input;
  const auto spelt = spell_plan(plan, options.format);
  for (const auto& note : spelt.notes) fmt::print(stderr, "note: {}\n", note);
  fmt::print("{}\n", spelt.text);
  return exit_fine;
}

}  // namespace cuda_portable
