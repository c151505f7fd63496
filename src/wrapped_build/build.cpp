#include "wrapped_build/build.hpp"

#include "embedded/build_preload.hpp"
#include "os/foreground.hpp"
#include "os/platform.hpp"
#include "os/scratch.hpp"
#include "planning/spelling.hpp"
#include "support/text.hpp"
#include "wrapped_build/build_report.hpp"
#include "wrapped_build/find_nvcc.hpp"
#include "wrapped_build/in_place.hpp"
#include "wrapped_build/protocol.hpp"

namespace cuda_portable {
namespace {

using Variables = std::map<std::string, std::string>;

/// For the variables, which must be set before any call shows which nvcc the build takes.
BuildPlan provisional_plan(const Journal& journal) {
  const auto& request = journal.settings().request;
  try {
    if (const auto nvcc = find_nvcc()) return make_plan(request, journal.compiler(*nvcc));
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the build may well take another nvcc
  }
  return make_plan(request, CudaCompiler::for_every_known_gpu());
}

std::string after_inherited(const char* variable, const std::string& value) {
  const auto inherited = environment_value(variable).value_or("");
  return inherited.empty() ? value : inherited + ":" + value;
}

Variables variables_that_wrap(const fs::path& folder) {
  const auto library = folder / "preload.so";
  write_file_atomically(library, embedded::build_preload);
  fs::create_symlink(own_program_path(), folder.string() + wrapping::tool_link);
  return {{wrapping::folder_variable, folder.string()},
          {"LD_PRELOAD", after_inherited("LD_PRELOAD", name_for_preloading(library))},
          // A sanitised program would refuse to start behind a preloaded library.
          {"ASAN_OPTIONS", after_inherited("ASAN_OPTIONS", "verify_asan_link_order=0")},
          // A cache knows only the project's flags, which are no longer what is built.
          {"CCACHE_DISABLE", "1"}};
}

/// Projects choose by these which files to compile, and whether to use CUDA at all.
Variables variables_for_projects(const BuildPlan& plan, bool only_verifies) {
  Variables variables{{"FORCE_CUDA", "1"}};
  if (!only_verifies) {
    variables["CUDAARCHS"] = spell_plan(plan, "cudaarchs").text;
    variables["TORCH_CUDA_ARCH_LIST"] = spell_plan(plan, "torch").text;
  }
  std::erase_if(variables, [](const auto& each) { return !environment_value(each.first).value_or("").empty(); });
  return variables;
}

}  // namespace

BuildOutcome run_wrapped_build(const BuildSettings& settings, const std::vector<std::string>& command) {
  require_linux("build", "it reaches nvcc through LD_PRELOAD");
  if (environment_value(wrapping::folder_variable)) throw InputError("this is already inside `cuda-portable build`");
  validate(settings.request);
  const Scratch scratch;
  const auto folder = fs::absolute(scratch.path());
  const auto journal = Journal::begin(folder, settings);
  const auto plan = provisional_plan(journal);
  journal.set_plan(plan);
  ProcessRequest request;
  request.command = command;
  request.environment = variables_that_wrap(folder);
  request.environment.merge(variables_for_projects(plan, settings.only_verifies));
  return conclude_build(journal, run_in_foreground(request));
}

ProcessResult stop_step(const std::string& file) {
  fmt::print(stderr, "error: cuda-portable stopped the build at {}; the reason follows when the build has ended.\n",
             printable(file));
  return {.exit_code = 1};
}

std::optional<int> act_in_build(const std::vector<std::string>& arguments) {
  const auto folder = environment_value(wrapping::folder_variable);
  if (!folder || arguments.size() < 2) return std::nullopt;
  const bool is_nvcc = arguments[0] == wrapping::compiler.option;
  if (!is_nvcc && arguments[0] != wrapping::linker.option) return std::nullopt;
  const Journal journal(*folder);
  const auto program = fs::absolute(arguments[1]).string();
  const std::vector words(arguments.begin() + 2, arguments.end());
  try {
    const auto result = is_nvcc ? act_as_nvcc(journal, program, words) : act_as_linker(journal, program, words);
    if (result.signal != 0) end_by(result.signal);
    return result.exit_code;
  } catch (const std::exception& error) {
    journal.add_refusal(error.what());
    return stop_step(program).exit_code;
  }
}

}  // namespace cuda_portable
