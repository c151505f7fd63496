#include "cli/command_line.hpp"
#include "cli/shipped_commands.hpp"

namespace cuda_portable {

namespace {

void add_exclude(CLI::App* command, InputOptions& inputs) {
  command->add_option("--exclude", inputs.excluded, "Leave out the files and folders that this shell pattern matches")
      ->allow_extra_args(false);
}

void add_gate_options(CLI::App* command, GateOptions& options, bool has_page) {
  add_fleet_choice(command, options.fleet);
  follow_project(command, [&options](const ProjectSettings& project) { options.fill_from(project); });
  command->add_option("--forward-compat", options.forward_compat, "The CUDA version of a cuda-compat package in use");
  auto* baseline =
      command->add_option("--baseline", options.baseline.read_from, "Accept the findings that this file lists");
  command
      ->add_option("--write-baseline", options.baseline.write_to, "Accept today's findings, and list them in this file")
      ->excludes(baseline);
  command->add_flag("--verbose", options.verbose, "Tell of each file and fatbin, not of each cause once");
  std::vector<std::string> formats{"text", "json", "markdown", "sarif", "github"};
  if (has_page) formats.emplace_back("html");
  auto* format = command->add_option("--format", options.format, "What to write")->check(CLI::IsMember(formats));
  const auto choose_json = [&chosen = options.format] { chosen = "json"; };
  command->add_flag_callback("--json", choose_json, "The same as --format json")->excludes(format);
}

void add_gpu_code_requirement(CLI::App* command, Policy& policy) {
  command->add_flag("--require-gpu-code", policy.requires_gpu_code, "A wheel or package with no GPU code is a finding");
}

void add_inputs(CLI::App* command, std::vector<std::string>& paths, InputOptions& inputs) {
  command->add_option("PATH", paths, "Binaries, folders, packages or container images; - is standard input")
      ->required();
  add_exclude(command, inputs);
  command->add_flag("--scan", inputs.scan, "Search NVIDIA's libraries outside their named sections too");
  command->add_flag("--deps", inputs.follow_dependencies, "Follow a program's shared libraries, without running it");
}

void add_inspect(CommandLine& line) {
  const auto [command, options] = line.add("inspect", "Show the device code in binaries", inspect_command);
  add_inputs(command, options->paths, options->inputs);
  command->add_flag("--kernels", options->kernels, "Unpack the images and list the kernels");
  command->add_flag("--json", options->json, "Write JSON");
}

void add_policy(CLI::App* command, Policy& policy) {
  const auto set_jit = [&policy](const std::string& word) {
    policy.jit = word == "force" ? JitMode::force : word == "off" ? JitMode::off : JitMode::automatic;
  };
  command->add_option_function<std::string>("--jit", set_jit, "Model CUDA_FORCE_PTX_JIT or CUDA_DISABLE_PTX_JIT")
      ->check(CLI::IsMember({"auto", "force", "off"}));
  command->add_flag_callback(
      "--require-ptx", [&policy] { policy.missing_ptx = Severity::error; },
      "Every fatbin with kernels must carry plain PTX");
  command->add_flag_callback(
      "--require-cubin", [&policy] { policy.jit_use = Severity::error; }, "A GPU that would JIT is a finding");
  command->add_flag_callback(
      "--allow-partial", [&policy] { policy.tolerance = Tolerance::partial; },
      "Accept a file of which only some fatbins load");
  command->add_flag_callback(
      "--hollow", [&policy] { policy.hollow = Severity::warning; }, "Warn of kernels that are empty only on some GPUs");
  const auto ignore = [&policy](const std::vector<std::string>& names) {
    for (const auto& name : names) policy.ignored_warnings.insert(Code::named(name));
  };
  command
      ->add_option_function<std::vector<std::string>>(
          "--ignore", ignore, "Exempt the warnings of this code; repeat it or give a comma list")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void add_check(CommandLine& line) {
  const auto [command, options] = line.add("check", "Say what the driver would do with binaries", check_command);
  add_inputs(command, options->paths, options->inputs);
  add_gate_options(command, *options, true);
  add_policy(command, options->policy);
  add_gpu_code_requirement(command, options->policy);
}

void add_supports(CommandLine& line) {
  const auto [command, options] = line.add(
      "supports", "Say whether a wheel, an environment or a container image runs on your GPUs", supports_command);
  command->add_option("PATH", options->paths,
                      "Packages, folders or container images; by default, the active environment");
  auto* resolve =
      command->add_option("--resolve", options->requirements, "Judge all that pip would install for this requirement")
          ->allow_extra_args(false);
  auto* files =
      command->add_option("-r,--requirement", options->requirement_files, "The same for a file of requirements")
          ->allow_extra_args(false);
  command->add_option("--find", options->find, "Name the newest release of this requirement that runs")
      ->excludes(resolve, files, "PATH");
  command->add_flag("--each", options->each, "Show a row for each package");
  add_gpu_code_requirement(command, options->policy);
  add_exclude(command, options->inputs);
  add_gate_options(command, *options, true);
}

void add_diff(CommandLine& line) {
  const auto [command, options] = line.add("diff", "Compare two releases: GPUs, driver floors and size", diff_command);
  options->paths.resize(2);
  command->add_option("OLD", options->paths[0], "A binary, a folder, a package or a container image")->required();
  command->add_option("NEW", options->paths[1], "Likewise")->required();
  add_exclude(command, options->inputs);
  add_gate_options(command, *options, false);
}

}  // namespace

void add_shipped_commands(CommandLine& line) {
  add_supports(line);
  add_inspect(line);
  add_check(line);
  add_diff(line);
}

}  // namespace cuda_portable
