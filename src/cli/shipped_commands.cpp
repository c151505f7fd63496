#include "cli/shipped_commands.hpp"

#include <algorithm>

#include "compat/forward_compat.hpp"
#include "os/progress.hpp"
#include "report/ci_report.hpp"
#include "report/summary.hpp"
#include "report/text_report.hpp"
#include "support/text.hpp"

namespace cuda_portable {

void GateOptions::fill_from(const ProjectSettings& project) {
  fleet.fill_from(project);
  if (project.requires_ptx) policy.missing_ptx = Severity::error;
  policy.requires_gpu_code |= project.requires_gpu_code;
  inputs.excluded.insert(inputs.excluded.end(), project.excluded.begin(), project.excluded.end());
  if (baseline.read_from.empty() && baseline.write_to.empty()) baseline.read_from = project.baseline;
}

std::vector<Gpu> GateOptions::named_gpus() const {
  if (fleet.gpus.empty() && fleet.preset.empty()) {
    if (fleet.driver || forward_compat) throw InputError("--driver and --forward-compat need --gpu or --preset");
    return {};
  }
  auto gpus = fleet.parse();
  for (auto& gpu : gpus) {
    if (forward_compat) gpu.forward_compat = parse_cuda_version(*forward_compat);
  }
  return gpus;
}

std::vector<std::string> GateOptions::labels() const {
  auto all = paths;
  std::transform(all.begin(), all.end(), all.begin(), label_of_input);
  return all;
}

void print_gap(const UnreadableFile& gap, bool is_failure) {
  fmt::print(stderr, "{}: {}\n", is_failure ? "error" : "warning: not read", printable(gap.cause));
}

void for_each_binary(const std::vector<std::string>& paths, InputOptions options, Tree& tree,
                     const std::function<bool(const DeviceCode&, bool was_named)>& visit,
                     const std::function<void(const std::string&)>& on_nothing) {
  constexpr std::size_t most_warnings = 10;
  const auto& gaps = tree.gaps;
  std::size_t reported = 0;
  options.on_progress = terminal_progress();
  const auto on_binary = [&](Binary binary, bool was_named) {
    reported += visit(DeviceCode(std::move(binary), options.on_progress), was_named) ? 1 : 0;
  };
  const auto on_gap = [&](const UnreadableFile& gap, bool is_failure) {
    if (is_failure || gaps.not_read.size() <= most_warnings) print_gap(gap, is_failure);
    reported += is_failure ? 1 : 0;
  };
  InputWalker walker(options, {on_binary, on_gap}, tree);
  bool walked_any = false;
  for (const auto& path : paths) {
    const auto before = reported;
    if (!walker.walk(path)) continue;
    walked_any = true;
    if (reported == before && !walker.met_known_files()) on_nothing(label_of_input(path));
  }
  if (!walked_any) throw InputError("--exclude leaves none of the paths");
  if (gaps.not_read.size() > most_warnings)
    fmt::print(stderr, "warning: {} more files were not read; --json lists them\n",
               gaps.not_read.size() - most_warnings);
}

void CapabilityEvidence::add(const DeviceCode& code) {
  for (const auto* container : code.binary().containers()) {
    for (const auto& image : container->images) built_for_.insert(image.name.sm);
  }
}

void CapabilityEvidence::require_known(const std::vector<Gpu>& gpus) const {
  for (const auto& gpu : gpus) {
    if (facts().architecture(gpu.sm) != nullptr || built_for_.contains(gpu.sm)) continue;
    throw InputError("unknown GPU '{}': compute capability {} is neither in this tool's tables nor in these files",
                     gpu.name, dotted_capability(gpu.sm));
  }
}

ReportContext finish_gate(const GateOptions& options, InputGaps gaps, const Baseline& baseline) {
  if (gaps.unreadable.empty()) {
    baseline.save();
  } else if (!options.baseline.write_to.empty()) {
    fmt::print(stderr, "error: no baseline is written while a file is unreadable. Leave it out with --exclude\n");
  }
  std::vector<std::string> names;
  for (const auto& label : options.labels()) names.push_back(name_of_place(label));
  ReportContext context{.subject = list_in_words(names, 2), .gaps = std::move(gaps), .verbose = options.verbose};
  if (baseline.is_in_use()) context.baseline = {baseline.accepted(), baseline.stale()};
  return context;
}

void print_summary(Summary summary, const GateOptions& options, const ReportContext& context) {
  // As text, these are on standard error already.
  if (options.format != "text") append(summary.findings, gaps_as_findings(context.gaps));
  fmt::print("{}", options.format == "markdown" ? summary_as_markdown(summary)
                   : options.format == "sarif"  ? findings_as_sarif(summary.findings, options.labels().back())
                   : options.format == "github" ? findings_as_annotations(summary.findings)
                                                : summary_as_text(summary, wants_colour()));
}

int exit_code_of_gate(bool passes, const ReportContext& context) {
  return !context.gaps.unreadable.empty() ? exit_bad_input : passes ? exit_fine : exit_finding;
}

}  // namespace cuda_portable
