#include "cli/gpu_test_commands.hpp"

#include <algorithm>

#include "device/environment.hpp"
#include "gpu_tests/load_test.hpp"
#include "gpu_tests/rehearsal_report.hpp"
#include "gpu_tests/run_test.hpp"
#include "os/platform.hpp"
#include "stand_in/product_size.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::vector<Gpu> gpus_to_stand_in_for(const FleetChoice& choice) {
  if (choice.gpus.empty() && choice.preset.empty()) return {};
  if (std::any_of(choice.gpus.begin(), choice.gpus.end(),
                  [](const std::string& list) { return split(list, ",;").empty(); }))
    throw InputError("--as needs a GPU, such as T4 or 7.5");
  auto gpus = choice.parse();
  if (gpus.empty()) throw InputError("the preset {} names no GPUs", choice.preset);
  return gpus;
}

int rehearse_each(const Subject& subject, const RunRequest& request, const std::vector<Gpu>& gpus, bool as_json) {
  reset_jit_environment(false);
  const ProgramRunner runner(subject, request);
  std::vector<RehearsalResult> results;
  for (const auto& gpu : gpus) {
    results.push_back(rehearse(runner, gpu));
    if (!as_json) fmt::print("{}", rehearsal_as_text(results.back()));
  }
  if (as_json || results.size() > 1)
    fmt::print("{}", as_json ? rehearsals_as_json(results) : rehearsals_as_table(results));
  const auto any_has = [&](std::string_view outcome) {
    return std::any_of(results.begin(), results.end(),
                       [&](const RehearsalResult& each) { return each.outcome() == outcome; });
  };
  return any_has("failed") ? exit_finding : any_has("skipped") ? exit_cannot_test : exit_fine;
}

}  // namespace

int load_command(const TestOptions& options) {
  require_linux("load", "it knows only how Linux's driver loads code and finds its JIT compiler");
  return print_findings(test_load(open_subject(options.plan, options.paths), options.jit));
}

int run_command(const TestOptions& options) {
  if (options.command.empty()) throw InputError("name the program after --: cuda-portable run [--jit] -- COMMAND...");
  require_linux("run", "it watches the program, and stands in for other GPUs, through Linux's loader");
  RunRequest request{options.command, options.jit, {}, options.timeout_seconds, std::nullopt, options.json};
  const auto pretended = gpus_to_stand_in_for(options.as);
  if (pretended.empty() && (options.memory || options.json))
    throw InputError("--memory and --json need --as or --preset");
  const auto inherited = pretended.empty() ? "" : environment_value("CUDA_PORTABLE_MEMORY").value_or("");
  if (options.memory || !inherited.empty()) request.memory = parse_memory(options.memory.value_or(inherited));
  const auto run = [&](const Subject& subject) {
    return pretended.empty() ? print_findings(test_run(subject, request))
                             : rehearse_each(subject, request, pretended, options.json);
  };
  for (const auto& list : options.gpus) {
    for (auto& gpu : parse_gpu_list(list)) request.other_gpus.push_back(std::move(gpu));
  }
  // The program may follow an emulator or a wrapper.
  std::optional<std::string> program;
  for (const auto& word : options.command) {
    const auto path = program ? std::nullopt : find_elf_program(word);
    if (path && !read_binary(*path).containers().empty()) program = path;
  }
  if (options.plan.empty()) {
    auto paths = options.paths;
    if (program) paths.push_back(*program);
    return run(Subject(paths));
  }
  auto plan = read_plan(options.plan);
  require_built(plan);
  // A static library's code runs from inside the program.
  if (program && read_binary(plan.binary).format == "archive") plan.binary = *program;
  return run(Subject(std::move(plan)));
}

}  // namespace cuda_portable
