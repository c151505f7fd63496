#include "cli/command_line.hpp"
#include "device/environment.hpp"
#include "os/startup.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "wrapped_build/build.hpp"

namespace cuda_portable {

CommandLine::CommandLine() {
  // On Windows CLI11 would take a path that starts with a slash for an option.
  app_.allow_windows_style_options(false);
  app_.set_version_flag("--version", "cuda-portable " CUDA_PORTABLE_VERSION);
  app_.add_flag("--cmake-dir", wants_cmake_dir_, "Print the folder that find_package needs, and exit");
  app_.footer("Exit codes: 0 fine; 1 a finding; 2 bad usage or unreadable input; 77 cannot be tested here.");
  app_.require_subcommand(0, 1);
  add_shipped_commands(*this);
  add_gpu_test_commands(*this);
  add_fleet_commands(*this);
  add_doctor_command(*this);
  add_build_commands(*this);
  add_help_commands(*this, app_);
}

int CommandLine::run(int argc, char** argv) {
  try {
    app_.parse(cut_off_program(argc, argv), argv);
    if (wants_cmake_dir_) {
      fmt::print("{}\n", package_folder().generic_string());
      return exit_fine;
    }
    if (app_.get_subcommands().empty()) {
      fmt::print(stderr, "{}", app_.help());
      return exit_bad_input;
    }
    return actions_.at(app_.get_subcommands().front())();
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? exit_fine : exit_bad_input;
  } catch (const CannotTest& skip) {
    const bool is_required =
        dynamic_cast<const NoGpu*>(&skip) != nullptr && (require_gpu_ || environment_flag("CUDA_PORTABLE_REQUIRE_GPU"));
    fmt::print("{}: {}\n", is_required ? "error: CUDA_PORTABLE_REQUIRE_GPU is set" : "skipped", printable(skip.what()));
    return is_required ? exit_finding : exit_cannot_test;
  }
}

void CommandLine::take_program(CLI::App* command, std::vector<std::string>& words) {
  command->footer("The program and its arguments follow `--`.");
  programs_[command->get_name()] = &words;
}

void CommandLine::add_require_gpu(CLI::App* command) {
  command->add_flag("--require-gpu", require_gpu_, "Fail, not skip, without a usable GPU");
}

/// Gives the count of the arguments that are left.
int CommandLine::cut_off_program(int argc, char** argv) {
  if (argc < 2 || !programs_.contains(argv[1])) return argc;
  char** separator = std::find(argv, argv + argc, std::string_view("--"));
  if (separator != argv + argc) programs_.at(argv[1])->assign(separator + 1, argv + argc);
  return static_cast<int>(separator - argv);
}

void add_fleet_choice(CLI::App* command, FleetChoice& choice) {
  command->add_option("--gpu", choice.gpus, "<gpu>[@<driver>]; repeat it or give a comma list")
      ->allow_extra_args(false);
  command->add_option("--driver", choice.driver, "The oldest driver, for GPUs that name none");
  auto* preset = command->add_option("--preset", choice.preset, "A configure preset: this folder's, or one of ours");
  // An unset variable in a script must not leave a gate without GPUs.
  preset->check([](const std::string& name) { return trim(name).empty() ? "it needs the name of a preset" : ""; });
  command->add_option("--presets-file", choice.presets_file, "Where to look for it instead")->needs(preset);
}

void add_project_choice(CLI::App* command, ProjectChoice& choice) {
  auto* file =
      command->add_option("--pyproject", choice.file, "Take defaults from this file, not the nearest pyproject.toml");
  command->add_flag("--no-pyproject", choice.is_ignored, "Take no defaults from pyproject.toml")->excludes(file);
}

void follow_project(CLI::App* command, std::function<void(const ProjectSettings&)> fill) {
  const auto choice = std::make_shared<ProjectChoice>();
  add_project_choice(command, *choice);
  command->callback([command, choice, fill = std::move(fill)] {
    const auto is_given = [&](const char* name) {
      const auto* option = command->get_option_no_throw(name);
      return option != nullptr && option->count() > 0;
    };
    choice->is_needed = !is_given("--gpu") && !is_given("--preset");
    const auto project = choice->settings();
    if (!project) return;
    if (!choice->file) fmt::print(stderr, "note: defaults come from {}\n", printable(project->file.string()));
    fill(*project);
  });
}

}  // namespace cuda_portable

int main(int argc, char** argv) {
  try {
    if (const auto code = cuda_portable::act_in_build({argv + std::min(argc, 1), argv + argc})) return *code;
    cuda_portable::prepare_process();
    const int code = cuda_portable::CommandLine().run(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw cuda_portable::InputError("cannot write to standard output");
    return code;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", cuda_portable::printable(error.what()).c_str());
    return cuda_portable::exit_bad_input;
  }
}
