#include "doctor/program.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "compat/libraries.hpp"
#include "findings/codes.hpp"
#include "inputs/dependencies.hpp"

namespace cuda_portable {
namespace {

Finding describe_success(const std::string& path, const GpuResult& result) {
  std::vector<std::string> images;
  for (const auto& image : result.images) images.push_back(image.text());
  return {codes::summary, Severity::note,
          fmt::format("{} runs on {}, from {}{}.", path, result.gpu.describe(), fmt::join(images, ", "),
                      result.verdict == Verdict::jit ? ", after a JIT at its first start" : "")};
}

void report_missing_libraries(const Binary& main, std::vector<Finding>& findings) {
  // Whatever opens a library may have loaded its needs already.
  const auto severity = main.dynamic.interpreter.empty() ? Severity::warning : Severity::error;
  for (const auto& name : main.libraries.missing) {
    if (is_driver_library(name)) continue;
    findings.push_back({codes::library_not_found,
                        severity,
                        fmt::format("{} needs {}, which is not found.", main.path, name),
                        {},
                        {"add its folder to LD_LIBRARY_PATH"}});
  }
}

}  // namespace

Program read_program(const std::string& path) {
  auto binary = read_binary(path);
  if (binary.format == "elf") binary.libraries = find_dependencies(path);
  Program program;
  for (const auto& library : program.emplace_back(std::move(binary)).binary().libraries.found)
    program.emplace_back(read_binary(library));
  return program;
}

std::vector<Finding> check_program(const Program& program, const std::vector<Gpu>& gpus, Policy policy) {
  std::vector<Finding> findings;
  std::vector<GpuResult> results;
  if (!program.front().is_vendor_library()) policy.hollow = Severity::warning;
  for (const auto& code : program) {
    auto result = assess_file({code}, gpus, policy);
    append(findings, std::move(result.findings));
    if (results.empty()) results = std::move(result.gpus);
    // Libraries keep code for other GPUs, which the program need never reach.
    policy.tolerance = Tolerance::partial;
    policy.hollow.reset();
  }
  const auto& main = program.front().binary();
  report_missing_libraries(main, findings);
  if (results.empty() && findings.empty()) return result_without_device_code(main.path).findings;
  for (const auto& result : results) {
    const auto stops_it = [&](const Finding& each) {
      return each.severity == Severity::error && (each.gpu.empty() || each.gpu == result.gpu.name);
    };
    if (loads(result.verdict) && std::none_of(findings.begin(), findings.end(), stops_it))
      findings.push_back(describe_success(main.path, result));
  }
  return findings;
}

}  // namespace cuda_portable
