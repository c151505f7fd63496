#include "wrapped_build/source_scopes.hpp"

#include <fmt/ranges.h>

#include "findings/codes.hpp"
#include "os/patterns.hpp"
#include "support/paths.hpp"

namespace cuda_portable {
namespace {

/// A key of TOML, and a pattern that matches this name alone.
std::string key_for_source(const std::string& name) {
  std::string key;
  for (const char letter : name) {
    if (letter == '"') key += '\\';
    if (letter == '*' || letter == '?' || letter == '[' || letter == '\\') key += "\\\\";
    key += letter == '\\' ? "\\\\" : std::string(1, letter);
  }
  return '"' + key + '"';
}

Finding scope_finding(const BuildSettings& settings, const std::string& source, const std::string& needed,
                      const std::string& entry) {
  const auto name = name_in_project(settings, source);
  return {.code = codes::source_needs_scope,
          .headline = fmt::format("{} compiles only for {}.", name, needed),
          .fixes = {fmt::format("if host code uses it only there, add this line under [tool.cuda-portable.sources] in "
                                "pyproject.toml: {} = {{ {} }}",
                                key_for_source(name), entry),
                    "otherwise give it a fallback, or drop the other GPUs"},
          .file = source};
}

}  // namespace

std::string name_in_project(const BuildSettings& settings, const std::string& source) {
  auto written = fs::absolute(source).lexically_normal().lexically_relative(settings.project_folder).generic_string();
  if (!written.starts_with("../")) return written;
  return fs::weakly_canonical(fs::absolute(source)).lexically_relative(settings.project_folder).generic_string();
}

Scope declared_scope(const BuildSettings& settings, const std::string& source) {
  const auto name = name_in_project(settings, source);
  const SourceScope* found = nullptr;
  for (const auto& entry : settings.sources) {
    if (entry.pattern != name && !matches_pattern(name, normal_path(entry.pattern))) continue;
    if (found != nullptr && (found->architectures != entry.architectures || found->minimum != entry.minimum)) {
      throw PlanRefusal(R"({} matches both "{}" and "{}" of [tool.cuda-portable.sources]. Give it one entry)", name,
                        found->pattern, entry.pattern);
    }
    found = &entry;
  }
  return found == nullptr ? Scope() : Scope{found->architectures, found->minimum};
}

std::optional<Finding> propose_scope(const RealNvcc& nvcc, const NvccCall& call, const std::string& source,
                                     const BuildSettings& settings, const BuildPlan& plan, const Images& images) {
  const auto compiles = [&](const ImageName& cubin) { return nvcc.compiles(call, source, cubin); };
  std::set<int> planned;
  for (const auto& image : images) planned.insert(image.sm);
  const int lowest = *planned.begin();
  if (compiles(cubin_for(lowest))) return std::nullopt;
  auto newer = planned;
  auto suffixed = call.images();
  for (const auto& image : suffixed) newer.insert(image.sm);
  std::erase_if(newer, [&](int sm) { return sm <= lowest || !plan.compiler.cubins.contains(cubin_for(sm)); });
  if (!newer.empty() && compiles(cubin_for(*newer.rbegin()))) {
    for (const int sm : plan.compiler.capabilities()) {
      if (sm <= lowest || (sm != *newer.rbegin() && !(is_discrete(sm) && compiles(cubin_for(sm))))) continue;
      return scope_finding(settings, source, fmt::format("compute capability {} and newer", dotted_capability(sm)),
                           fmt::format("minimum = \"{}\"", dotted_capability(sm)));
    }
  }
  for (const int sm : planned) suffixed.insert(cubin_for(sm, Suffix::specific));
  std::vector<std::string> names;
  for (const auto& cubin : suffixed_cubins(plan, suffixed)) {
    if (compiles(cubin)) names.push_back(architecture_of(cubin));
  }
  if (names.empty()) return std::nullopt;
  return scope_finding(settings, source, fmt::format("{}", fmt::join(names, ", ")),
                       fmt::format("architectures = [\"{}\"]", fmt::join(names, "\", \"")));
}

}  // namespace cuda_portable
