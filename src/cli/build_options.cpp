#include "cli/build_commands.hpp"
#include "cli/command_line.hpp"

namespace cuda_portable {

namespace {

void add_build(CommandLine& line) {
  const auto [command, options] = line.add("build", "Run any build with a fleet's plan, and check it", build_command);
  add_fleet_choice(command, options->fleet);
  follow_project(command, [&given = *options](const ProjectSettings& project) {
    given.fleet.fill_from(project);
    given.sources = project.sources;
    given.project_file = project.file;
  });
  auto* ptx = command->add_option("--ptx", options->ptx, "Further PTX: ALL, or a comma list of compute capabilities");
  command->add_flag("--verify-only", options->only_verifies, "Change no flag; only check what is built")->excludes(ptx);
  line.take_program(command, options->command);
}

void add_ptxas(CommandLine& line) {
  const auto [command, options] = line.add("ptxas", "Assemble the PTX for the GPUs that would JIT it", ptxas_command);
  auto* code = command->add_option("PATH", options->paths, "The binary");
  command->add_option("--plan", options->plan, "The plan that cuda_verify_fatbin wrote")->excludes(code);
  command->add_option("--ptxas", options->ptxas, "The assembler to use");
  command->add_flag("--estimate", options->estimate, "Optimise as the driver does, and time it; slow");
}

void add_verify(CommandLine& line) {
  const auto [command, options] = line.add("verify", "Check a built target against its plan", verify_command);
  command->add_option("--plan", options->plan, "The plan that cuda_verify_fatbin wrote");
  command->add_option("--recheck", options->recheck, "Instead, check the plans in this list whose libraries changed");
  command->add_flag("--after-build", options->after_build, "Be silent on success, and honour WARN_ONLY");
  command->add_option("--plan-id", "Ignored; a new one makes the build run the check again");
  command->add_option("--freeze", options->freeze_to, "Instead, write a plan that needs no build tree");
}

void add_with_gpu(CommandLine& line) {
  const auto [command, options] = line.add("with-gpu", "Run a test of yours, or skip it with no GPU", with_gpu_command);
  command->add_flag("--require-gpu", options->require_gpu, "Fail, not skip, without a usable GPU");
  command->add_flag("--all-gpus", options->all_gpus, "Show it every GPU, whichever CTest allocated");
  line.take_program(command, options->command);
}

}  // namespace

void add_build_commands(CommandLine& line) {
  add_build(line);
  add_ptxas(line);
  add_verify(line);
  add_with_gpu(line);
  line.add("resources", "Print a CTest resource file for the visible GPUs", resources_command);
}

}  // namespace cuda_portable
