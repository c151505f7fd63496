#include "doctor/diagnosis.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "assess/file_assessment.hpp"
#include "compat/errors.hpp"
#include "compat/floors.hpp"
#include "findings/codes.hpp"
#include "findings/finding.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

bool is_switched_on(const Node& node, const std::string& name) {
  const auto found = node.variables.find(name);
  return found != node.variables.end() && !found->second.empty() && found->second != "0";
}

/// CUDA_FORCE_PTX_JIT overrides CUDA_FORCE_JIT, and likewise for DISABLE.
bool has_jit_switch(const Node& node, const std::string& word) {
  const auto specific = fmt::format("CUDA_{}_PTX_JIT", word);
  return is_switched_on(node, node.variables.contains(specific) ? specific : fmt::format("CUDA_{}_JIT", word));
}

bool writes_newer_ptx(const Version& toolkit, const Version& driver_cuda) {
  const auto* writer = facts().toolkit(toolkit);
  const auto* reader = facts().toolkit(driver_cuda);
  return writer != nullptr && reader != nullptr ? writer->ptx > reader->ptx : toolkit > driver_cuda;
}

std::string explain_versions(const Node& node) {
  if (!node.cuda_version || !node.toolkit) {
    return "Building needs a toolkit but no driver. Running needs a driver but no toolkit.";
  }
  const char* consequence = "Here it does not matter: the driver runs all that this toolkit builds.";
  if (node.toolkit->major_number() > node.cuda_version->major_number()) {
    consequence =
        "Here it matters: this toolkit's programs stop with error 35. Use an older toolkit or a newer driver.";
  } else if (writes_newer_ptx(*node.toolkit, *node.cuda_version)) {
    consequence =
        "Here it matters for JIT: this toolkit's cubins run, but its PTX gives error 222, so build a cubin for each "
        "GPU.";
  }
  return fmt::format(
      "The driver states the newest CUDA that it runs, and the toolkit the CUDA that it builds, so they may differ. {}",
      consequence);
}

Finding describe_node(const Node& node) {
  Finding summary{codes::summary, Severity::note, fmt::format("This machine ({}):", node.cpu)};
  for (const auto& gpu : node.gpus) summary.details.push_back(fmt::format("GPU {}:    {}", gpu.handle, gpu.describe()));
  if (node.gpus.empty()) {
    summary.details.push_back(
        fmt::format("GPU:      none usable{}{}",
                    node.installed_gpus.empty() ? "" : "; installed: ", fmt::join(node.installed_gpus, ", ")));
  }
  const auto driver = node.kernel_driver ? node.kernel_driver : node.library_version;
  const bool has_library = !node.library_path.empty() && node.init_error != stub_library;
  summary.details.push_back(fmt::format("Driver:   {}{}",
                                        driver        ? driver->text()
                                        : has_library ? "version unknown"
                                                      : "none",
                                        node.cuda_version ? ", supports CUDA up to " + node.cuda_version->text() : ""));
  summary.details.push_back("libcuda:  " + (node.library_path.empty() ? "not found" : node.library_path));
  summary.details.push_back("Toolkit:  " + (node.toolkit
                                                ? fmt::format("CUDA {} ({})", node.toolkit->text(), node.nvcc_path)
                                                : "no nvcc found"));
  summary.details.push_back(explain_versions(node));
  return summary;
}

void diagnose_library(const Node& node, std::vector<Finding>& findings) {
  const auto add = [&](Code code, Severity severity, std::string headline, std::string fix) {
    findings.push_back({code, severity, std::move(headline), {}, {std::move(fix)}});
  };
  const auto folder = node.library_path.substr(0, node.library_path.rfind('/'));
  const auto remove_it = fmt::format("take {} out of LD_LIBRARY_PATH and ld.so.conf", folder);
  const bool is_compat = folder.find("compat") != std::string::npos;
  const bool can_compare = node.library_version && node.kernel_driver;
  if (node.init_error == stub_library) {
    add(codes::stub_driver, Severity::error,
        fmt::format("{} is the toolkit's stub, which is for linking only: error 34.", node.library_path), remove_it);
  } else if (is_compat && can_compare && *node.library_version < *node.kernel_driver) {
    add(codes::stale_compat, node.init_error == no_error ? Severity::warning : Severity::error,
        fmt::format(
            "a stale cuda-compat ({}) shadows the newer driver ({}); that is unsupported, and can give error 803.",
            node.library_version->text(), node.kernel_driver->text()),
        remove_it);
  } else if (node.init_error == compat_unsupported) {
    add(codes::compat_unsupported, Severity::error,
        "cuda-compat shadows the driver, and this GPU cannot use it: error 804.", remove_it);
  } else if (node.init_error == driver_mismatch ||
             (can_compare && !is_compat && *node.library_version != *node.kernel_driver)) {
    add(codes::driver_mismatch, node.init_error == no_error ? Severity::warning : Severity::error,
        fmt::format("{} does not match the kernel driver (error 803).", node.library_path),
        is_compat ? remove_it : "reboot after a driver upgrade, or remove the libcuda that another installation left");
  } else if (node.init_error != no_error && node.init_error != no_device) {
    add(codes::driver_not_starting, Severity::error,
        fmt::format("the driver does not start: {}.", describe_error(node.init_error)), "see what nvidia-smi says");
  } else if (is_compat) {
    findings.push_back({codes::compat_in_use,
                        Severity::note,
                        fmt::format("cuda-compat in {} shadows the driver's own libcuda, and is in use.", folder),
                        {},
                        {}});
  } else if (node.library_path.empty() && node.kernel_driver) {
    add(codes::driver_library_missing, Severity::error, "the kernel driver is loaded, but libcuda.so.1 is not found.",
        "install the driver's libraries; in a container, start it with GPU support");
  }
  for (const auto& stubs : node.stubs_on_path) {
    if (node.init_error == stub_library) break;
    add(codes::stub_driver, Severity::warning,
        fmt::format("{} on LD_LIBRARY_PATH holds a stub libcuda, which programs that open libcuda.so get.", stubs),
        "keep stubs on LIBRARY_PATH alone");
  }
}

void diagnose_environment(const Node& node, std::vector<Finding>& findings) {
  const auto mask = node.variables.find("CUDA_VISIBLE_DEVICES");
  const bool is_working = !node.library_path.empty() && (node.init_error == no_error || node.init_error == no_device);
  if (mask != node.variables.end() && is_working &&
      (node.gpus.empty() || node.gpus.size() < node.installed_gpus.size())) {
    findings.push_back({codes::gpus_hidden,
                        node.gpus.empty() ? Severity::error : Severity::note,
                        fmt::format("CUDA_VISIBLE_DEVICES='{}' leaves {} visible, and the others hidden.", mask->second,
                                    count_of(node.gpus.size(), "GPU")),
                        {},
                        {"unset it, unless a scheduler set it for this job"}});
  }
  const std::map<std::string, const char*> effects{
      {"CUDA_FORCE_PTX_JIT", "cubins are ignored, so cuBLAS and code without PTX fail"},
      {"CUDA_FORCE_JIT", "cubins are ignored, so cuBLAS and code without PTX fail"},
      {"CUDA_DISABLE_PTX_JIT", "code without a cubin for this GPU fails with error 223"},
      {"CUDA_DISABLE_JIT", "code without a cubin for this GPU fails with error 223"},
      {"CUDA_CACHE_DISABLE", "PTX is compiled again at every start"}};
  for (const auto& [name, effect] : effects) {
    if (is_switched_on(node, name))
      findings.push_back(
          {codes::jit_variable, Severity::warning, fmt::format("{} is set: {}.", name, effect), {}, {"unset " + name}});
  }
}

}  // namespace

std::vector<Finding> diagnose_node(const Node& node) {
  std::vector<Finding> findings{describe_node(node)};
  diagnose_library(node, findings);
  diagnose_environment(node, findings);
  return findings;
}

std::vector<Finding> diagnose_program(const Node& node, const Program& program) {
  const auto& path = program.front().binary().path;
  if (has_jit_switch(node, "FORCE") && has_jit_switch(node, "DISABLE")) {
    return {{codes::jit_variable,
             Severity::error,
             fmt::format("{} will not run: JIT is both forced and disabled (error 223).", path),
             {},
             {"unset both variables"}}};
  }
  Policy policy;
  policy.jit = has_jit_switch(node, "FORCE")     ? JitMode::force
               : has_jit_switch(node, "DISABLE") ? JitMode::off
                                                 : JitMode::automatic;
  std::vector<Gpu> gpus;
  for (const auto& device : node.gpus) {
    if (std::any_of(gpus.begin(), gpus.end(), [&](const Gpu& gpu) { return gpu.sm == device.sm; })) continue;
    auto& gpu = gpus.emplace_back();
    gpu.name = device.name;
    gpu.sm = device.sm;
    gpu.host_cpu = node.cpu;
    // The library's CUDA version is right under cuda-compat and on Jetson too.
    gpu.driver = node.cuda_version ? branch_of_cuda(*node.cuda_version) : std::nullopt;
  }
  auto findings = check_program(program, gpus, policy);
  for (auto& finding : findings) {
    if (policy.jit != JitMode::automatic && finding.severity == Severity::error)
      finding.fixes.insert(finding.fixes.begin(), "unset the JIT variable above");
  }
  return findings;
}

}  // namespace cuda_portable
