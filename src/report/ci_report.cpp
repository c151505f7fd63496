#include "report/ci_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "os/files.hpp"
#include "os/platform.hpp"
#include "support/sha256.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::string whole_message(const Finding& finding) {
  auto text = printable(finding.headline);
  for (const auto& detail : finding.details) text += "\n" + printable(detail);
  for (const auto& fix : finding.fixes) text += "\nFix: " + printable(fix);
  return text;
}

template <typename IsSpecial>
std::string percent_encoded(std::string_view text, const IsSpecial& is_special) {
  std::string encoded;
  for (const char letter : text)
    encoded += is_special(letter) ? fmt::format("%{:02X}", static_cast<unsigned char>(letter)) : std::string(1, letter);
  return encoded;
}

std::string with_encoded(std::string_view text, std::string_view letters) {
  return percent_encoded(text, [&](char letter) { return letters.find(letter) != std::string_view::npos; });
}

/// A service can point only to a file on disk, and only from its checkout: the package, for one of its members.
fs::path file_on_disk(const std::string& path) {
  std::error_code missing;
  // A member's name is tried last, since on Windows not every name makes a path.
  const auto package = path.substr(0, path.find('!'));
  const bool is_member = fs::is_regular_file(package, missing) || !fs::exists(path, missing);
  auto file = fs::path(is_member ? package : path).lexically_normal();
  if (!file.has_root_directory()) return file;
  const auto relative = fs::absolute(file).lexically_proximate(fs::current_path(missing));
  return !relative.empty() && *relative.begin() != ".." ? relative : file;
}

std::string uri_of(const fs::path& file) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
  const auto is_special = [&](char letter) { return plain.find(letter) == std::string_view::npos; };
  if (!file.is_absolute()) return percent_encoded(path_text(file), is_special);
  // A drive keeps its colon: file:///C:/folder.
  const auto root = path_text(file.root_path());
  return (root.starts_with('/') ? "file://" : "file:///") + root +
         percent_encoded(path_text(file.relative_path()), is_special);
}

nlohmann::json sarif_result(const Finding& finding, const std::string& input, std::map<std::string, int>& occurrences) {
  const auto& path = finding.file.empty() ? input : finding.file;
  nlohmann::json location;
  location["physicalLocation"] = {{"artifactLocation", {{"uri", uri_of(file_on_disk(path))}}},
                                  {"region", {{"startLine", 1}}}};
  if (const auto member = path.find('!'); member != std::string::npos)
    location["logicalLocations"].push_back({{"fullyQualifiedName", path.substr(member + 1)}, {"kind", "module"}});
  nlohmann::json result{{"ruleId", finding.code->name},
                        {"level", name_of(finding.severity)},
                        {"message", {{"text", whole_message(finding)}}},
                        {"locations", nlohmann::json::array({location})}};
  // All of a binary's findings are on one line, so the line cannot tell them apart from run to run.
  result["partialFingerprints"]["cudaPortable/v1"] =
      fmt::format("{}:{}:{}", finding.code->name, finding.gpu, path.substr(path.find_last_of("/!") + 1));
  const auto kernel = finding.kernels.empty() || finding.code->topic != Topic::hazard ? "" : finding.kernels.front();
  const auto hash =
      sha256(fmt::format("{}:{}:{}:{}", finding.code->name, finding.gpu, path.substr(path.rfind('!') + 1), kernel))
          .substr(0, 16);
  result["partialFingerprints"]["primaryLocationLineHash"] = fmt::format("{}:{}", hash, ++occurrences[hash]);
  if (!finding.gpu.empty()) result["properties"]["gpu"] = finding.gpu;
  return result;
}

nlohmann::json sarif_rule(const Code& code) {
  std::string text(code->explanation);
  std::erase(text, '`');
  const auto help = code->cuda_error.empty() ? text : fmt::format("{} CUDA's error is {}.", text, code->cuda_error);
  return {{"id", code->name},
          {"shortDescription", {{"text", text.substr(0, text.find(". "))}}},
          {"fullDescription", {{"text", text}}},
          {"help", {{"text", help + " Each alert's message has the fix."}}},
          {"defaultConfiguration", {{"level", name_of(code->severity)}}}};
}

}  // namespace

std::string findings_as_sarif(const std::vector<Finding>& findings, const std::string& input) {
  auto results = nlohmann::json::array();
  auto rules = nlohmann::json::array();
  std::map<std::string, int> occurrences;
  for (const auto& finding : findings) {
    results.push_back(sarif_result(finding, input, occurrences));
    const auto rule = sarif_rule(finding.code);
    if (std::find(rules.begin(), rules.end(), rule) == rules.end()) rules.push_back(rule);
  }
  const nlohmann::json run{{"tool", {{"driver", {{"name", "cuda-portable"}, {"rules", rules}}}}}, {"results", results}};
  const nlohmann::json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                           {"version", "2.1.0"},
                           {"runs", nlohmann::json::array({run})}};
  return log.dump(2, ' ', true, nlohmann::json::error_handler_t::replace) + "\n";
}

std::string findings_as_annotations(const std::vector<Finding>& findings) {
  std::string text;
  for (const auto& finding : merge_gpus(findings)) {
    const auto file = with_encoded(printable(path_text(file_on_disk(finding.file))), "%:,");
    text += fmt::format(
        "::{} {}title={}::{}\n", finding.severity == Severity::note ? "notice" : name_of(finding.severity),
        file.empty() ? "" : "file=" + file + ",", finding.code->name, with_encoded(whole_message(finding), "%\r\n"));
  }
  return text;
}

}  // namespace cuda_portable
