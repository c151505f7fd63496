#include "cli/build_commands.hpp"
#include "os/foreground.hpp"
#include "support/text.hpp"
#include "wrapped_build/build.hpp"

namespace cuda_portable {

int build_command(const BuildOptions& options) {
  if (options.command.empty())
    throw InputError("name the build's command after `--`, as in: cuda-portable build --gpu A100 -- make");
  const auto fleet = options.fleet.settings();
  const auto folder =
      options.project_file.empty() ? fs::current_path() : fs::absolute(options.project_file).parent_path();
  const BuildSettings settings{{fleet.gpus, fleet.driver, options.ptx.empty() ? fleet.ptx : options.ptx},
                               options.only_verifies,
                               options.sources,
                               fs::weakly_canonical(folder)};
  try {
    const auto outcome = run_wrapped_build(settings, options.command);
    if (outcome.command.signal != 0) end_by(outcome.command.signal);
    fmt::print(stderr, "{}", outcome.report);
    return outcome.is_refused ? exit_finding : outcome.command.exit_code;
  } catch (const PlanRefusal& refusal) {
    fmt::print(stderr, "error: {}\n", printable(refusal.what()));
    return exit_finding;
  }
}

}  // namespace cuda_portable
