#include "wrapped_build/build_report.hpp"

#include <fmt/ranges.h>

#include "findings/codes.hpp"
#include "planning/verdicts.hpp"
#include "report/text_report.hpp"
#include "support/text.hpp"
#include "wrapped_build/products.hpp"

namespace cuda_portable {
namespace {

constexpr std::size_t most_files_named = 4;

std::string describe_plan(const BuildPlan& plan, const std::string& nvcc, const std::vector<CallNote>& calls) {
  std::vector<std::string> replaced;
  std::map<std::string, std::vector<std::string>> remarks;
  std::size_t planned = 0;
  for (const auto& call : calls) {
    planned += call.is_planned ? 1 : 0;
    for (const auto& flag : call.replaced) add_once(replaced, flag);
    for (const auto& source : call.sources) {
      if (!call.remark.empty()) add_once(remarks[call.remark], source);
    }
  }
  const auto& toolkit = plan.compiler.toolkit.text();
  auto text = fmt::format("CudaPortable: {} of {} (CUDA {}){}\n", count_of(calls.size(), "call"), printable(nvcc),
                          toolkit, planned == 0 ? ", with the project's own flags" : "");
  if (planned > 0) text += plan_table(plan);
  if (!replaced.empty()) text += printable(fmt::format("  Replaced: {}", fmt::join(replaced, " "))) + "\n";
  for (const auto& [remark, sources] : remarks)
    text += fmt::format("  {}: {}\n", remark, printable(list_in_words(sources, most_files_named)));
  return text;
}

/// A library with only scoped code is one of several modules, unless nothing else serves that GPU either.
std::vector<Finding> findings_of_links(const std::vector<LinkNote>& links) {
  const auto is_served = [&](const std::string& gpu) {
    return std::any_of(links.begin(), links.end(), [&](const LinkNote& link) {
      return link.has_kernels && std::none_of(link.findings.begin(), link.findings.end(), [&](const Finding& each) {
               return each.code == codes::only_scoped_code && each.gpu == gpu;
             });
    });
  };
  std::vector<Finding> findings;
  for (const auto& link : links) append(findings, link.findings);
  for (auto& finding : findings) {
    if (finding.code != codes::only_scoped_code) continue;
    if (!is_served(finding.gpu)) finding.severity = Severity::error;
    finding.add_fix(finding.severity == Severity::error
                        ? "have the project build that code for plain architectures too, or drop those GPUs"
                        : "none, if it is loaded only on the GPUs that it is for");
  }
  return findings;
}

std::vector<Finding> check_leftovers(const Journal& journal, const std::vector<LinkNote>& links,
                                     std::vector<std::string>& checked) {
  std::set<std::string> judged;
  for (const auto& link : links) judged.insert(link.digests.begin(), link.digests.end());
  std::vector<Finding> findings;
  std::vector<std::string> lone_code;
  for (const auto& file : journal.leftovers()) {
    if (file.is_lone_code) lone_code.push_back(file.path);
    bool is_new = false;
    for (const auto& digest : file.digests) is_new |= judged.insert(digest).second;
    if (!is_new || !fs::exists(file.path)) continue;
    auto note = check_product(journal, file.path, {file.path}, false);
    if (note.has_kernels) add_once(checked, note.name);
    append(findings, std::move(note.findings));
  }
  append(findings, check_lone_code(journal, lone_code));
  return findings;
}

Finding nvcc_not_called_finding() {
  return {
      .code = codes::nvcc_not_called,
      .headline = "the command succeeded, but compiled nothing with nvcc.",
      .details = {"Its files may be up to date, or come from a cache, a download, another compiler or a container.",
                  "Some projects also leave out their kernels when the builder has no GPU."},
      .fixes = {"build from clean; give pip --no-cache-dir, and switch off any download of a prebuilt wheel",
                "where setup.py asks torch.cuda.is_available(), let it also accept FORCE_CUDA=1, which `build` sets"}};
}

}  // namespace

BuildOutcome conclude_build(const Journal& journal, const ProcessResult& command) {
  BuildOutcome outcome{command};
  if (command.signal != 0) return outcome;
  auto findings = journal.findings();
  std::map<std::string, std::vector<CallNote>> calls;
  for (auto& call : journal.calls()) calls[call.nvcc].push_back(call);
  for (const auto& [nvcc, its_calls] : calls) {
    const auto plan = make_plan(journal.settings().request, journal.compiler(nvcc));
    outcome.report += describe_plan(plan, nvcc, its_calls);
  }
  const auto links = journal.links();
  std::vector<std::string> checked;
  for (const auto& link : links) add_once(checked, link.name);
  append(findings, findings_of_links(links));
  if (command.succeeded()) append(findings, check_leftovers(journal, links, checked));
  std::vector<std::string> refusals;
  for (const auto& reason : journal.refusals()) add_once(refusals, reason);
  if (command.succeeded() && calls.empty() && refusals.empty() && !has_errors(findings))
    findings.push_back(nvcc_not_called_finding());
  outcome.is_refused = has_errors(findings) || !refusals.empty();
  if (command.succeeded() && !outcome.is_refused && !checked.empty()) {
    std::vector<std::string> gpus;
    for (const auto& row : journal.planned_gpus()) add_once(gpus, row.at("name").get<std::string>());
    findings.push_back(
        {codes::summary, Severity::note,
         fmt::format("Checked {} for {}.", list_in_words(checked, most_files_named), fmt::join(gpus, ", "))});
  }
  outcome.report += findings_as_text(findings);
  for (const auto& reason : refusals) outcome.report += fmt::format("error: {}\n", printable(reason));
  return outcome;
}

}  // namespace cuda_portable
