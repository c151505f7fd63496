#include <fmt/format.h>

#include <algorithm>

#include "cli/shipped_commands.hpp"
#include "report/json_report.hpp"
#include "report/summary.hpp"

namespace cuda_portable {

int diff_command(const GateOptions& options) {
  const auto named = options.named_gpus();
  Baseline baseline(options.baseline, options.labels());
  InputGaps gaps;
  CapabilityEvidence evidence;
  const auto read_release = [&](const std::string& path) {
    Release release(named.empty() ? known_gpus() : named);
    Tree tree;
    const auto add = [&](const DeviceCode& code, bool /*was_named*/) {
      release.add(code, tree.root_of(code.binary().path));
      evidence.add(code);
      return true;
    };
    for_each_binary({path}, options.inputs, tree, add, [](const std::string&) {});
    gaps.add(tree.gaps);
    return release;
  };
  const auto before = read_release(options.paths.at(0));
  const auto after = read_release(options.paths.at(1));
  // With a file missing from one side, any gain or loss could be false.
  const bool is_whole = gaps.unreadable.empty();
  if (is_whole) evidence.require_known(named);
  auto diff =
      is_whole ? compare_releases(before, after, !named.empty()) : ReleaseDiff{{}, before.bytes, after.bytes, {}};
  std::erase_if(diff.findings,
                [&](const Finding& finding) { return baseline.accepts(finding, diff.particulars_of(finding)); });

  const auto context = finish_gate(options, std::move(gaps), baseline);
  if (options.format == "json") {
    fmt::print("{}", diff_as_json(diff, context));
  } else {
    print_summary(is_whole ? summarise(diff, context) : Summary{"diff"}, options, context);
  }
  return exit_code_of_gate(!has_errors(diff.findings), context);
}

}  // namespace cuda_portable
