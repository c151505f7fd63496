#include "os/foreground.hpp"
#include "planned/subject.hpp"
#include "wrapped_build/in_place.hpp"
#include "wrapped_build/link_line.hpp"
#include "wrapped_build/products.hpp"
#include "wrapped_build/protocol.hpp"
#include "wrapped_build/surroundings.hpp"

namespace cuda_portable {

ProcessResult act_as_linker(const Journal& journal, const std::string& program, const std::vector<std::string>& words) {
  ProcessRequest request;
  request.command = {program};
  request.command.insert(request.command.end(), words.begin(), words.end());
  request.environment = {{wrapping::linker.variable, "1"}};
  auto result = run_in_foreground(request);
  const auto line = LinkLine::read(words);
  if (!result.succeeded() || line.is_partial || line.inputs.empty() || is_compiler_probe({line.output}) ||
      environment_value(wrapping::compiler.variable) == "probe" || !may_hold_containers(line.output))
    return result;
  auto note = check_product(journal, line.output, line.inputs, true);
  // A package may have a module for each kind of GPU. Whether it has none for one shows when all are linked.
  for (auto& finding : note.findings) {
    if (line.is_shared && finding.code == codes::only_scoped_code) finding.severity = Severity::warning;
  }
  if (note.has_kernels || !note.findings.empty()) journal.add(note);
  if (!has_errors(note.findings) || journal.settings().only_verifies) return result;
  // The next build must not take it for up to date.
  fs::remove(line.output);
  return stop_step(line.output);
}

}  // namespace cuda_portable
