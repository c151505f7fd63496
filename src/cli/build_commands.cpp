#include <fmt/ranges.h>

#include "cli/build_commands.hpp"
#include "device/driver.hpp"
#include "findings/codes.hpp"
#include "gpu_tests/ptxas_test.hpp"
#include "os/files.hpp"
#include "planned/loaded_libraries.hpp"
#include "planned/plan_check.hpp"
#include "report/json_report.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {

namespace {

int check_after_build(const std::string& plan_path) {
  auto plan = read_plan(plan_path);
  plan.rely_on_library_checks();
  const Subject subject(std::move(plan));
  const auto findings = check_against_plan(subject, subject.plan()->warn_only ? Severity::warning : Severity::error);
  if (!has_errors(findings) && !subject.binaries().empty())
    note_loaded_libraries(plan_path, subject.binaries().front().code.binary().libraries.found);
  return print_findings(findings);
}

int recheck(const std::string& list_path) {
  const auto list = read_text_file(list_path);
  if (!list) throw InputError("{}: cannot open the list of plans; configure the project again", list_path);
  const auto plans = split(*list, "\n");
  int exit_code = exit_fine;
  for (const auto& plan : plans) {
    if (has_replaced_library(plan) && fs::exists(read_plan(plan).binary))
      exit_code = std::max(exit_code, check_after_build(plan));
  }
  if (exit_code != exit_fine) return exit_code;
  write_file_atomically(list_path + ".d", dependency_rule(list_path + ".done", plans));
  write_file_atomically(list_path + ".done", "");
  return exit_fine;
}

}  // namespace

int verify_command(const VerifyOptions& options) {
  if (!options.recheck.empty()) return recheck(options.recheck);
  if (options.plan.empty()) throw InputError("--plan is required");
  if (options.after_build) return check_after_build(options.plan);
  const auto plan = read_plan(options.plan);
  if (!options.freeze_to.empty()) {
    write_file_atomically(options.freeze_to, freeze_plan(options.plan, plan, record_origins(plan)));
    return exit_fine;
  }
  require_built(plan);
  auto findings = check_against_plan(Subject(plan));
  if (!has_errors(findings)) {
    std::vector<std::string> gpus;
    for (const auto& gpu : plan.declared_gpus()) gpus.push_back(gpu.describe());
    findings.push_back(
        {codes::summary, Severity::note, fmt::format("{} was checked for {}.", plan.target, fmt::join(gpus, ", "))});
  }
  return print_findings(findings);
}

int ptxas_command(const PtxasOptions& options) {
  return print_findings(test_ptxas(open_subject(options.plan, options.paths), options.ptxas, options.estimate));
}

int resources_command(const ResourcesOptions& /*options*/) {
  fmt::print("{}", ctest_resources_as_json(Driver::open().devices().size()));
  return exit_fine;
}

}  // namespace cuda_portable
