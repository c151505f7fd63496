#pragma once

#include "assess/file_assessment.hpp"
#include "cli/commands.hpp"
#include "inputs/walker.hpp"
#include "report/context.hpp"
#include "shipped/baseline.hpp"

namespace cuda_portable {

struct InspectOptions {
  std::vector<std::string> paths;
  InputOptions inputs;
  bool kernels = false;
  bool json = false;
};

/// What `check`, `supports` and `diff` share.
struct GateOptions {
  std::vector<std::string> paths;
  InputOptions inputs;
  FleetChoice fleet;
  std::optional<std::string> forward_compat;
  BaselineOptions baseline;
  std::string format = "text";
  bool verbose = false;
  Policy policy;

  /// Takes from the project what the command line leaves open. The excluded files of both count.
  void fill_from(const ProjectSettings& project);
  /// Empty where none is named.
  [[nodiscard]] std::vector<Gpu> named_gpus() const;
  /// The paths as reports give them.
  [[nodiscard]] std::vector<std::string> labels() const;
};

struct SupportsOptions : GateOptions {
  std::vector<std::string> requirements;
  std::vector<std::string> requirement_files;
  std::string find;
  bool each = false;
};

int inspect_command(const InspectOptions& options);
int check_command(const GateOptions& options);
int supports_command(const SupportsOptions& given);
int diff_command(const GateOptions& options);

void print_gap(const UnreadableFile& gap, bool is_failure);
/// Visits the binaries under each path. `visit` says whether it had a use for one; a path that yields none, and no
/// failure either, goes to `on_nothing`. What cannot be read is reported on standard error and hides nothing else.
void for_each_binary(const std::vector<std::string>& paths, InputOptions options, Tree& tree,
                     const std::function<bool(const DeviceCode&, bool was_named)>& visit,
                     const std::function<void(const std::string&)>& on_nothing);

/// There is no compiler to ask, so an image for it is the evidence that a capability exists.
class CapabilityEvidence {
 public:
  void add(const DeviceCode& code);
  void add(int sm) { built_for_.insert(sm); }
  void require_known(const std::vector<Gpu>& gpus) const;

 private:
  std::set<int> built_for_;
};

/// Saves the baseline, unless something was unreadable, and gives what each report ends with.
ReportContext finish_gate(const GateOptions& options, InputGaps gaps, const Baseline& baseline);
struct Summary;
/// In the formats that the three commands write alike: text, markdown, sarif and github.
void print_summary(Summary summary, const GateOptions& options, const ReportContext& context);
int exit_code_of_gate(bool passes, const ReportContext& context);

}  // namespace cuda_portable
