#include "cli/command_line.hpp"
#include "cli/gpu_test_commands.hpp"

namespace cuda_portable {

namespace {

void add_test_options(CommandLine& line, CLI::App* command, TestOptions& options, CLI::Option* code) {
  command->add_option("--plan", options.plan, "The plan that cuda_verify_fatbin wrote")->excludes(code);
  command->add_flag("--jit", options.jit, "Use PTX in place of cubins");
  line.add_require_gpu(command);
}

void add_load(CommandLine& line) {
  const auto [command, options] = line.add("load", "Load every kernel on this machine's GPUs", load_command);
  add_test_options(line, command, *options, command->add_option("PATH", options->paths, "The binary"));
}

void add_run(CommandLine& line) {
  const auto [command, options] = line.add("run", "Run a program on this machine's GPU and judge it", run_command);
  auto* code = command->add_option("--code", options->paths, "A library of yours that the program loads");
  add_test_options(line, command, *options, code->allow_extra_args(false));
  command->add_option("--as", options->as.gpus, "Stand in for each of these GPUs: T4, 7.5, or L4@535 with its driver")
      ->allow_extra_args(false)
      ->excludes("--jit");
  command->add_option("--preset", options->as.preset, "Stand in for each GPU of this configure preset")
      ->excludes("--jit")
      ->check([](const std::string& name) { return name.empty() ? "it needs the name of a preset" : ""; });
  command->add_option("--memory", options->memory, "The pretended GPU's memory, such as 40GiB, or `real`");
  command->add_flag("--json", options->json,
                    "Report the rehearsals as JSON; the program's output goes to standard error");
  command->add_option("--gpu", options->gpus, "Warn of launches that are beyond this GPU's limits")
      ->allow_extra_args(false)
      ->excludes("--as")
      ->excludes("--preset");
  command->add_option("--timeout", options->timeout_seconds, "Seconds after which the program is killed")
      ->check(CLI::PositiveNumber);
  line.take_program(command, options->command);
}

}  // namespace

void add_gpu_test_commands(CommandLine& line) {
  add_load(line);
  add_run(line);
}

}  // namespace cuda_portable
