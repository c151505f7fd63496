#include "findings/finding.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "support/text.hpp"

namespace cuda_portable {

namespace {

/// "T4 (7.5) and L4 (8.9) with driver 580": a driver that all of them share is named once.
std::string join_gpu_words(std::vector<std::string> all) {
  const auto driver = all.back().substr(std::min(all.back().find(" with driver "), all.back().size()));
  if (std::all_of(all.begin(), all.end(), [&](const std::string& each) { return each.ends_with(driver); })) {
    for (auto each = all.begin(); each + 1 != all.end(); ++each) each->resize(each->size() - driver.size());
  }
  return list_in_words(all, all.size());
}

}  // namespace

void Finding::add_fix(const std::string& fix) { add_once(fixes, fix); }

bool has_errors(const std::vector<Finding>& findings) {
  return std::any_of(findings.begin(), findings.end(),
                     [](const Finding& finding) { return finding.severity == Severity::error; });
}

std::vector<Finding> merge_gpus(const std::vector<Finding>& findings) {
  std::vector<Finding> merged;
  std::map<std::tuple<Code, Severity, std::string, std::string, std::vector<std::string>>, std::size_t> places;
  std::map<std::size_t, std::vector<std::string>> gpus;
  for (const auto& finding : findings) {
    auto rest = finding.headline;
    const auto at = finding.gpu_words.empty() ? std::string::npos : rest.find(finding.gpu_words);
    auto place = merged.size();
    if (at != std::string::npos) {
      rest.erase(at, finding.gpu_words.size());
      place = places.try_emplace({finding.code, finding.severity, finding.file, rest, finding.details}, place)
                  .first->second;
      add_once(gpus[place], finding.gpu_words);
    }
    if (place == merged.size()) merged.push_back(finding);
    for (const auto& fix : finding.fixes) merged[place].add_fix(fix);
  }
  for (const auto& [place, words] : gpus) {
    auto& headline = merged[place].headline;
    headline.replace(headline.find(words.front()), words.front().size(), join_gpu_words(words));
  }
  return merged;
}

void append(std::vector<Finding>& findings, std::vector<Finding> more) {
  std::move(more.begin(), more.end(), std::back_inserter(findings));
}

}  // namespace cuda_portable
