#include "compat/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compat/errors.hpp"
#include "compat/floors.hpp"
#include "compat/forward_compat.hpp"

namespace cuda_portable {
namespace {

bool is_tegra(int sm) {
  const auto* architecture = facts().architecture(sm);
  return architecture != nullptr && architecture->is_tegra;
}

Answer binary_compatibility(int cubin_sm, int sm, const std::optional<Version>& driver) {
  if (cubin_sm == sm) return Answer::yes;
  for (const auto& exception : facts().cubin_exceptions) {
    if (exception.cubin_sm != cubin_sm || exception.gpu_sm != sm) continue;
    if (!exception.from_cuda) return exception.runs;
    if (!driver) return Answer::unknown;
    return driver->reaches(branch_of_cuda(*exception.from_cuda).value()) ? exception.runs : Answer::no;
  }
  const bool is_later_in_major = cubin_sm / 10 == sm / 10 && cubin_sm < sm;
  return is_later_in_major && !is_tegra(cubin_sm) && !is_tegra(sm) ? Answer::yes : Answer::no;
}

Choice unknown_choice(std::string reason) { return {Verdict::unknown, no_error, std::nullopt, std::move(reason)}; }

/// Whether this driver can read an image that suits the GPU.
Choice try_image(std::span<const Candidate> candidates, std::size_t index, const Machine& machine) {
  const auto& image = candidates[index];
  const bool is_ptx = image.name.kind == ImageKind::ptx;
  const auto refuse = [&](int error, std::string reason) {
    return Choice{Verdict::fail, error, index, std::move(reason)};
  };
  if (is_ptx && machine.jit == JitMode::off) return refuse(jit_disabled, "no cubin fits, and JIT is off");
  if (!image.is_understood) return unknown_choice(image.name.text() + " is stored in a way that this tool cannot read");
  if (machine.driver && image.is_zstd) {
    if (const auto floor = feature_floor("zstd", machine.is_windows); !machine.driver->reaches(floor)) {
      return refuse(invalid_image,
                    fmt::format("{} is compressed with zstd, which needs driver {}", image.name.text(), floor.text()));
    }
  }
  if (machine.driver && is_ptx) {
    const auto floor = ptx_floor(image.ptx_version, machine.is_windows);
    const auto subject = fmt::format("{} is PTX {}", image.name.text(), image.ptx_version.text());
    if (!floor && machine.driver->major_number() > facts().highest_known_driver) {
      return unknown_choice(subject + "; it and the driver are both newer than this tool's tables");
    }
    if (!floor || !machine.driver->reaches(*floor)) {
      return refuse(unsupported_ptx_version,
                    fmt::format("{}, which needs {}", subject, floor ? "driver " + floor->text() : "a newer driver"));
    }
  }
  return {is_ptx ? Verdict::jit : Verdict::cubin, no_error, index, {}};
}

/// The driver's order: any cubin before any PTX, then the highest capability, then `a`, `f`, plain.
auto preference(const ImageName& name) { return std::tuple(name.kind == ImageKind::cubin, name.sm, name.suffix); }

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 5> names{"cubin", "jit", "partial", "fail", "unknown"};
  return names.at(static_cast<std::size_t>(verdict));
}

Machine Machine::of(const Gpu& gpu, JitMode jit) {
  Machine machine;
  machine.sm = gpu.sm;
  machine.jit = jit;
  machine.host_cpu = gpu.host_cpu;
  machine.is_jetson = gpu.gpu_class == "jetson";
  if (!gpu.driver) return machine;
  machine.driver = comparable_driver(gpu.sm, *gpu.driver);
  machine.is_windows = is_windows_number(*machine.driver);
  if (!gpu.forward_compat) return machine;
  const auto compat = machine.is_windows ? CompatAnswer{Answer::no, "cuda-compat is for Linux only"}
                                         : can_use_forward_compat(gpu, *machine.driver, *gpu.forward_compat);
  const auto package_driver =
      branch_of_cuda(*gpu.forward_compat).value_or(Version(facts().highest_known_driver + 1, 0));
  machine.compat_obstacle = compat.reason;
  if (compat.usable == Answer::unknown) machine.unconfirmed_driver = package_driver;
  if (compat.usable == Answer::yes) machine.base_driver = std::exchange(machine.driver, package_driver);
  return machine;
}

Answer runs_on(const ImageName& image, int sm, const std::optional<Version>& driver) {
  if (image.kind != ImageKind::cubin && image.kind != ImageKind::ptx) return Answer::no;
  if (image.is_plain_ptx()) return image.sm <= sm ? Answer::yes : Answer::no;
  const auto compatibility = binary_compatibility(image.sm, sm, driver);
  if (image.suffix != Suffix::specific || image.sm == sm) return compatibility;
  // Between two Tegra numbers, an unknown means one chip that was renumbered.
  return is_tegra(image.sm) && is_tegra(sm) && compatibility == Answer::unknown ? Answer::unknown : Answer::no;
}

Choice choose_image(std::span<const Candidate> candidates, const Machine& machine) {
  std::vector<std::size_t> suitable;
  std::string doubt;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const auto& name = candidates[index].name;
    if (name.kind == ImageKind::other) doubt = "it holds a kind of image that this tool cannot read";
    if (name.kind == ImageKind::cubin && machine.jit == JitMode::force) continue;
    const auto answer = runs_on(name, machine.sm, machine.driver);
    if (answer == Answer::yes) suitable.push_back(index);
    if (answer == Answer::unknown) {
      doubt = fmt::format("whether {} runs on {} {}", name.text(), dotted_capability(machine.sm),
                          !machine.driver && is_tegra(machine.sm) && !is_tegra(name.sm)
                              ? "depends on the driver, and none was given"
                              : "is not established");
    }
  }
  std::stable_sort(suitable.begin(), suitable.end(), [&](std::size_t left, std::size_t right) {
    return preference(candidates[left].name) > preference(candidates[right].name);
  });

  auto choice = suitable.empty() ? Choice{Verdict::fail, no_binary_for_gpu, std::nullopt, {}}
                                 : try_image(candidates, suitable.front(), machine);
  if (choice.verdict != Verdict::fail) return choice;
  if (!doubt.empty()) return unknown_choice(doubt);
  for (const auto index : suitable) {
    if (!loads(try_image(candidates, index, machine).verdict)) continue;
    return unknown_choice(fmt::format("{}; whether the driver then tries {} is not established", choice.reason,
                                      candidates[index].name.text()));
  }
  return choice;
}

std::optional<Choice> find_platform_obstacle(const std::string& cpu, const std::optional<Version>& toolkit,
                                             const Machine& machine) {
  if (!cpu.empty() && !machine.host_cpu.empty() && cpu != machine.host_cpu) {
    return Choice{Verdict::fail, no_error, std::nullopt,
                  fmt::format("it is {} code, and that GPU's host is {}", cpu, machine.host_cpu)};
  }
  const auto* row = machine.is_jetson ? facts().architecture(machine.sm) : nullptr;
  if (row == nullptr || !row->last_cuda || !toolkit || toolkit->major_number() <= row->last_cuda->major_number())
    return std::nullopt;
  const auto reason = fmt::format("it was built with CUDA {}, and this Jetson's last known JetPack has CUDA {}",
                                  toolkit->text(), row->last_cuda->text());
  return row->is_last_cuda_confirmed ? Choice{Verdict::fail, insufficient_driver, std::nullopt, reason}
                                     : unknown_choice(reason);
}

std::optional<Choice> find_driver_obstacle(const std::optional<Version>& toolkit, const Machine& machine) {
  if (!machine.driver) return std::nullopt;
  const auto& driver = *machine.driver;
  const auto refuse = [](int error, std::string reason) {
    return Choice{Verdict::fail, error, std::nullopt, std::move(reason)};
  };
  const auto floor = toolkit ? runtime_floor(*toolkit, machine.is_windows) : std::nullopt;
  if (floor && !driver.reaches(*floor)) {
    return refuse(insufficient_driver,
                  fmt::format("it was built with CUDA {}, which needs driver {}", toolkit->text(), floor->text()));
  }
  const auto* architecture = machine.is_present ? nullptr : facts().architecture(machine.sm);
  if (architecture != nullptr && architecture->last_driver && driver.branch() > *architecture->last_driver) {
    // Windows numbers a branch's later releases past its Linux number, so go by the next branch.
    const auto& toolkits = facts().toolkits;
    const auto next = std::find_if(toolkits.begin(), toolkits.end(), [&](const Toolkit& row) {
      return row.driver.on_linux.branch() > *architecture->last_driver;
    });
    if (next == toolkits.end() || driver.branch() >= next->driver.on_linux.branch()) {
      return refuse(no_device, fmt::format("the last driver branch for {} GPUs is {}", architecture->family,
                                           architecture->last_driver->text()));
    }
  }
  if (architecture != nullptr && architecture->first_driver &&
      !machine.base_driver.value_or(driver).reaches(*architecture->first_driver)) {
    const auto reason = fmt::format("the first driver branch for this GPU is {}", architecture->first_driver->text());
    return architecture->is_first_driver_confirmed ? refuse(no_device, reason)
                                                   : unknown_choice(reason + ", unconfirmed");
  }
  if (floor) return std::nullopt;
  const auto& oldest = facts().toolkits.front();
  if (toolkit && *toolkit < oldest.version && driver.reaches(oldest.driver.on_linux)) return std::nullopt;
  return unknown_choice(toolkit
                            ? fmt::format("the oldest driver for CUDA {} is not in this tool's tables", toolkit->text())
                            : "the toolkit that built it is unknown, and so is its oldest driver");
}

}  // namespace cuda_portable
