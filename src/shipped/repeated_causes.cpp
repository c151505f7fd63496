#include "shipped/repeated_causes.hpp"

#include <fmt/format.h>

#include <map>

#include "support/text.hpp"

namespace cuda_portable {
namespace {

auto cause_of_finding(const Finding& finding) {
  return std::tuple(finding.code->name, finding.severity, finding.gpu, finding.fixes);
}

}  // namespace

std::vector<Finding> gather_findings(const std::vector<FileResult>& results, bool verbose) {
  constexpr std::size_t most_told_apart = 3;
  constexpr std::size_t most_named = 8;
  std::map<decltype(cause_of_finding({})), std::vector<std::string>> files_by_cause;
  for (const auto& result : results) {
    for (const auto& finding : result.findings) {
      // Warnings about single kernels have one code and differ all the same.
      auto& files = files_by_cause[cause_of_finding(finding)];
      if (files.empty() || files.back() != result.path) files.push_back(result.path);
    }
  }
  std::vector<Finding> all;
  for (const auto& result : results) {
    for (const auto& finding : result.findings) {
      const auto& files = files_by_cause.at(cause_of_finding(finding));
      const bool is_merged = !verbose && files.size() > most_told_apart;
      if (is_merged && result.path != files.front()) continue;
      all.push_back(finding);
      if (!is_merged) continue;
      std::vector<std::string> others;
      for (auto file = files.begin() + 1; file != files.end(); ++file) others.push_back(own_name(*file));
      std::size_t named = 0;
      for (std::size_t width = 0; named < std::min(most_named, others.size()) && width < 160; ++named)
        width += others[named].size();
      all.back().details.push_back(fmt::format("Likewise {} more files: {}. --verbose tells of each.", others.size(),
                                               list_in_words(others, named)));
    }
  }
  return all;
}

}  // namespace cuda_portable
