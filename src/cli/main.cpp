// The only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "device/environment.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "cuda-portable " CUDA_PORTABLE_VERSION);
    app_.footer("Exit codes: 0 fine; 1 a finding; 2 bad usage or unreadable input; 77 cannot be tested here.");
    app_.require_subcommand(0, 1);
    add_inspect();
    add_check();
    add_diff();
    add_gpu_tests();
    add_fleet_commands();
    add_build_helpers();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(take_program(argc, argv), argv);
      if (app_.get_subcommands().empty()) {
        fmt::print(stderr, "{}", app_.help());
        return exit_bad_input;
      }
      return actions_.at(app_.get_subcommands().front())();
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? exit_fine : exit_bad_input;
    } catch (const CannotTest& skip) {
      const bool is_required = dynamic_cast<const NoGpu*>(&skip) != nullptr &&
                               (require_gpu_ || environment_flag("CUDA_PORTABLE_REQUIRE_GPU"));
      fmt::print("{}: {}\n", is_required ? "error: CUDA_PORTABLE_REQUIRE_GPU is set" : "skipped",
                 printable(skip.what()));
      return is_required ? exit_finding : exit_cannot_test;
    }
  }

 private:
  /// Takes what follows `run ... --` off the command line, and returns the count of what is left.
  int take_program(int argc, char** argv) {
    if (argc < 2 || std::string_view(argv[1]) != "run") return argc;
    char** separator = std::find(argv, argv + argc, std::string_view("--"));
    if (separator != argv + argc) test_.command.assign(separator + 1, argv + argc);
    return static_cast<int>(separator - argv);
  }

  CLI::App* add_command(const std::string& name, const std::string& job, std::function<int()> action) {
    auto* command = app_.add_subcommand(name, job);
    actions_[command] = std::move(action);
    return command;
  }

  static void add_inputs(CLI::App* command, std::vector<std::string>& paths, InputOptions& inputs) {
    command->add_option("PATH", paths, "Binaries, folders, wheels, tarballs or conda packages")->required();
    command->add_flag("--scan", inputs.scan, "Look for containers outside the named sections too");
    command->add_flag("--deps", inputs.follow_dependencies, "Follow a program's shared libraries, without running it");
  }

  void add_inspect() {
    auto* command =
        add_command("inspect", "Show the device code in binaries", [this] { return inspect_command(inspect_); });
    add_inputs(command, inspect_.paths, inspect_.inputs);
    command->add_flag("--kernels", inspect_.kernels, "Unpack the images and list the kernels");
    command->add_flag("--json", inspect_.json, "Write JSON");
  }

  static void add_fleet_choice(CLI::App* command, FleetChoice& choice) {
    command->add_option("--gpu", choice.gpus, "<gpu>[@<driver>]; repeat it or give a comma list")
        ->allow_extra_args(false);
    command->add_option("--driver", choice.driver, "The oldest driver, for GPUs that name none");
    auto* preset = command->add_option("--preset", choice.preset, "A configure preset: this folder's, or one of ours");
    command->add_option("--presets-file", choice.presets_file, "Where to look for it instead")->needs(preset);
  }

  void add_fleet_commands() {
    auto* fleet =
        add_command("fleet", "Turn a cluster's listing into CMake presets", [this] { return fleet_command(fleet_); });
    fleet->add_option("FILE", fleet_.paths, "Listings; - is standard input")->required();
    fleet->add_option("--name", fleet_.name, "The preset's name");
    fleet->add_option("--map", fleet_.mappings, "NAME=GPU, for a name of the site's own")->allow_extra_args(false);
    auto* output = fleet->add_option("-o,--output", fleet_.output, "Write this file in place of standard output");
    fleet->add_flag("--force", fleet_.force, "Replace that file if it exists")->needs(output);
    fleet->add_flag("--json", fleet_.json, "Write the GPUs and drivers, not presets");

    auto* plan =
        add_command("plan", "Print a fleet's plan for another build system", [this] { return plan_command(plan_); });
    add_fleet_choice(plan, plan_.fleet);
    plan->add_option("--format", plan_.format, "The spelling")
        ->check(CLI::IsMember({"nvcc", "cudaarchs", "torch", "spack"}));
    plan->add_option("--ptx", plan_.ptx, "Further PTX: ALL, or a comma list of compute capabilities");
    plan->add_option("--nvcc", plan_.nvcc, "The compiler to plan for");

    auto* doctor = add_command("doctor", "Examine this machine, and whether a binary runs on it",
                               [this] { return doctor_command(doctor_); });
    doctor->add_option("PATH", doctor_.path, "The binary");
    doctor->add_option("--kernel-info", doctor_.kernel_info, "Where /proc/driver/nvidia is mounted");
  }

  void add_check() {
    auto* command = add_command("check", "Say what the driver would do with binaries", [this] {
      check_.policy.jit = jit_ == "force" ? JitMode::force : jit_ == "off" ? JitMode::off : JitMode::automatic;
      return check_command(check_);
    });
    add_inputs(command, check_.paths, check_.inputs);
    add_fleet_choice(command, check_.fleet);
    command->add_option("--forward-compat", check_.forward_compat, "The CUDA version of a cuda-compat package in use");
    command->add_option("--jit", jit_, "Model CUDA_FORCE_PTX_JIT or CUDA_DISABLE_PTX_JIT")
        ->check(CLI::IsMember({"auto", "force", "off"}));
    command->add_flag("--require-ptx", check_.policy.require_ptx, "Every container with kernels must carry plain PTX");
    command->add_flag("--require-cubin", check_.policy.require_cubin, "A GPU that would JIT is a finding");
    command->add_flag("--allow-partial", check_.policy.allow_partial,
                      "Accept a file of which only some containers load");
    command->add_flag("--hollow", check_.policy.find_hollow, "Warn of kernels that are empty only on some GPUs");
    auto* format = command->add_option("--format", check_.format, "What to write")
                       ->check(CLI::IsMember({"text", "json", "markdown", "html"}));
    command
        ->add_flag_callback(
            "--json", [this] { check_.format = "json"; }, "The same as --format json")
        ->excludes(format);
  }

  void add_diff() {
    auto* diff = add_command("diff", "Compare two releases: GPUs, driver floors and size",
                             [this] { return diff_command(diff_); });
    diff->add_option("OLD", diff_.old_path, "A binary, a folder or a package")->required();
    diff->add_option("NEW", diff_.new_path, "Likewise")->required();
    diff->add_flag("--json", diff_.json, "Write JSON");
  }

  void add_gpu_tests() {
    auto* load =
        add_command("load", "Load every kernel on this machine's GPUs", [this] { return load_command(test_); });
    auto* run =
        add_command("run", "Run a program on this machine's GPU and judge it", [this] { return run_command(test_); });
    auto* ptxas = add_command("ptxas", "Assemble the PTX for the GPUs that would JIT it",
                              [this] { return ptxas_command(test_); });
    for (auto* command : {load, run, ptxas}) {
      auto* code = command == run ? run->add_option("--code", test_.paths, "A library of yours that the program loads")
                                        ->allow_extra_args(false)
                                  : command->add_option("PATH", test_.paths, "The binary");
      command->add_option("--plan", test_.plan, "The plan that cuda_verify_fatbin wrote")->excludes(code);
      if (command == ptxas) continue;
      command->add_flag("--jit", test_.jit, "Use PTX in place of cubins");
      command->add_flag("--require-gpu", require_gpu_, "Fail, not skip, without a usable GPU");
    }
    run->add_option("--as", test_.as, "Run the PTX that this compute capability would get")->excludes("--jit");
    run->add_option("--timeout", test_.timeout_seconds, "Seconds after which the program is killed")
        ->check(CLI::PositiveNumber);
    // CLI11 would split an argument such as "[a,b]", so the command never passes through it.
    run->footer("The program and its arguments follow `--`.");
    ptxas->add_option("--ptxas", test_.ptxas, "The assembler to use");
  }

  void add_build_helpers() {
    auto* verify =
        add_command("verify", "Check a built target against its plan", [this] { return verify_command(verify_); });
    verify->add_option("--plan", verify_.plan, "The plan that cuda_verify_fatbin wrote")->required();
    verify->add_flag("--after-build", verify_.after_build, "Be silent on success, and honour WARN_ONLY");
    verify->add_option("--plan-id", "Ignored; a new one makes the build run the check again");
    verify->add_option("--freeze", verify_.freeze_to, "Instead, write a plan that needs no build tree");
    add_command("resources", "Print a CTest resource file for the visible GPUs", resources_command);
  }

  CLI::App app_{"Tells whether a CUDA binary runs on a GPU and a driver.", "cuda-portable"};
  std::map<const CLI::App*, std::function<int()>> actions_;
  InspectOptions inspect_;
  CheckOptions check_;
  DiffOptions diff_;
  FleetOptions fleet_;
  PlanOptions plan_;
  DoctorOptions doctor_;
  VerifyOptions verify_;
  TestOptions test_;
  std::string jit_ = "auto";
  bool require_gpu_ = false;
};

}  // namespace
}  // namespace cuda_portable

int main(int argc, char** argv) {
  try {
    const int code = cuda_portable::CommandLine().run(argc, argv);
    if (std::fflush(stdout) != 0) throw cuda_portable::InputError("cannot write to standard output");
    return code;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", cuda_portable::printable(error.what()).c_str());
    return cuda_portable::exit_bad_input;
  }
}
