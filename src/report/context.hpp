// What every report says besides its results.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "findings/finding.hpp"
#include "inputs/tree.hpp"
#include "shipped/unused_code.hpp"

namespace cuda_portable {

std::vector<Finding> gaps_as_findings(const InputGaps& gaps);

struct BaselineTally {
  std::size_t accepted = 0;
  std::size_t stale = 0;
};

struct ReportContext {
  std::string subject{};  ///< The inputs, by their last names
  InputGaps gaps{};
  std::optional<BaselineTally> baseline{};
  std::optional<CodeUse> code_use{};
  bool points_to_supports = false;
  bool verbose = false;

  /// The sentences that end a report.
  [[nodiscard]] std::vector<std::string> closing_lines() const;
};

}  // namespace cuda_portable
