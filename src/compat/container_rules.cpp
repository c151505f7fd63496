#include "compat/container_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compat/facts.hpp"
#include "compat/floors.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

Answer answer_of(bool holds) { return holds ? Answer::yes : Answer::no; }

/// A GPU's name does not tell which of its class's brands the driver reports, and NVIDIA's images list them together.
Answer is_of_brand(const Gpu& gpu, const std::string& brand) {
  static const std::map<std::string, std::vector<std::string>> brands{
      {"datacenter", {"tesla", "nvidia"}},
      {"geforce", {"geforce", "geforcertx", "titan", "titanrtx"}},
      {"workstation", {"quadro", "quadrortx", "nvidiartx", "nvidia"}}};
  const auto known = brands.find(gpu.gpu_class);
  if (known == brands.end()) return Answer::unknown;
  return answer_of(std::find(known->second.begin(), known->second.end(), brand) != known->second.end());
}

/// One condition, such as "driver>=535".
Answer meets_condition(const Gpu& gpu, const std::string& condition) {
  const auto start = std::min(condition.find_first_of("<>=!"), condition.size());
  const auto end = std::min(condition.find_first_not_of("<>=!", start), condition.size());
  const auto key = to_lower(condition.substr(0, start));
  const auto relation = condition.substr(start, end - start);
  if (key == "brand") {
    const auto answer = is_of_brand(gpu, to_lower(condition.substr(end)));
    return relation == "=" || answer == Answer::unknown ? answer : answer_of(answer == Answer::no);
  }
  if (!gpu.driver && (key == "cuda" || key == "driver")) return Answer::yes;
  const auto own = key == "arch"     ? Version(gpu.sm / 10, gpu.sm % 10)
                   : key == "driver" ? gpu.driver
                   : key == "cuda"   ? cuda_of_driver(comparable_driver(gpu.sm, *gpu.driver))
                                     : std::nullopt;
  const auto limit = Version::parse(condition.substr(end));
  if (!own || !limit || relation.empty()) return Answer::unknown;
  if (relation == "!=") return answer_of(*own != *limit);
  const auto admits = [&](char sign) { return relation.find(sign) != std::string::npos; };
  if (admits('>') && admits('=')) return answer_of(own->reaches(*limit));
  return answer_of(*own == *limit ? admits('=') : admits(*own < *limit ? '<' : '>'));
}

/// Spaces part alternatives, and commas the conditions of one.
Answer meets_requirement(const Gpu& gpu, const std::string& requirement) {
  auto any = Answer::no;
  for (const auto& alternative : split(requirement.substr(requirement.find('=') + 1), " ")) {
    auto all = Answer::yes;
    for (const auto& condition : split(alternative, ",")) all = std::min(all, meets_condition(gpu, condition));
    any = std::max(any, all);
  }
  return any;
}

}  // namespace

std::optional<Version> cuda_of_driver(const Version& driver) {
  std::optional<Version> newest;
  for (const auto& toolkit : facts().toolkits) {
    if (driver.branch() >= toolkit.driver.on_linux.branch()) newest = toolkit.version;
  }
  return newest;
}

std::vector<std::string> find_container_requirements(const std::vector<std::string>& environment) {
  std::map<std::string, std::string> values;
  for (const auto& setting : environment)
    values[setting.substr(0, setting.find('='))] = setting.substr(setting.find('=') + 1);
  const auto disabled = to_lower(values["NVIDIA_DISABLE_REQUIRE"]);
  if (disabled == "1" || disabled == "t" || disabled == "true") return {};
  // Images from before the variable state only their CUDA.
  if (const auto cuda = Version::parse(values["CUDA_VERSION"]); cuda && values["NVIDIA_REQUIRE_CUDA"].empty())
    values["NVIDIA_REQUIRE_CUDA"] = fmt::format("cuda>={}.{}", cuda->major_number(), cuda->minor_number());
  std::vector<std::string> requirements;
  for (const auto& [name, value] : values) {
    if (name.starts_with("NVIDIA_REQUIRE_") && !name.starts_with("NVIDIA_REQUIRE_JETPACK") && !trim(value).empty())
      requirements.push_back(fmt::format("{}={}", name, value));
  }
  return requirements;
}

std::optional<UnmetRequirement> find_unmet_requirement(const std::vector<std::string>& requirements, const Gpu& gpu) {
  constexpr std::size_t longest = 100;
  std::optional<UnmetRequirement> worst;
  for (const auto& each : requirements) {
    if (const auto answer = meets_requirement(gpu, each); answer < (worst ? worst->answer : Answer::yes))
      worst = {answer, "it sets " + each.substr(0, longest) + (each.size() > longest ? " .." : "")};
  }
  return worst;
}

std::optional<Version> oldest_admitted_driver(const std::vector<std::string>& requirements, Gpu gpu) {
  for (const auto& toolkit : facts().toolkits) {
    gpu.driver = toolkit.driver.on_linux.branch();
    if (!find_unmet_requirement(requirements, gpu))
      return &toolkit == facts().toolkits.data() ? std::nullopt : gpu.driver;
  }
  return std::nullopt;
}

}  // namespace cuda_portable
