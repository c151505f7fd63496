#pragma once

#include <set>

#include "predict/outcome.hpp"

namespace cuda_portable {

/// What fails only if the program takes a certain path, and so leaves the verdict as it is.
struct Hazard {
  Reason reason;
  const Container* container = nullptr;  ///< Null where it concerns the whole file
  KernelNames kernels{};
  Choice choice{};  ///< For code kept as data, what the driver would make of it
};

/// What a machine does with a binary. Every report, check and test is a view of this.
struct Prediction {
  Machine machine;
  Verdict verdict = Verdict::fail;
  int error = 0;
  std::set<ImageName> images;
  /// One for each container, excused or not. The result of a device link is represented by its inputs.
  std::vector<Outcome> outcomes;
  std::vector<Hazard> hazards;
  /// What stops a file that has no device code of its own, but uses CUDA.
  std::optional<Choice> host_failure;
  bool looked_inside = false;
};

/// How a container stands with one machine.
enum class Fit : std::uint8_t {
  loads,
  unneeded,        ///< Excused, and no loss to anyone: NVIDIA's own choice, data, or no kernels
  variant,         ///< Another GPU's build of kernels that load, or declared to be for other GPUs
  for_other_gpus,  ///< Only for newer GPUs, or only for `a` and `f` targets
  for_older_gpus,
  blocked,  ///< It has an image for the GPU, and something else stops it
  in_doubt,
};
Fit fit_of(const Outcome& outcome, const Machine& machine);

/// What is known, or supposed, beyond the binary's bytes.
struct Premises {
  ImageFilter visible{};
  /// What a plan says of a container on this machine.
  std::function<Excuse(const Container&)> excuse{};
  /// False for code under a plan or a test, where every container must load: the runtime may take a kernel that two of
  /// them hold from either.
  bool accepts_variants = true;
  /// Also finds what shows only when every image is unpacked, or the host code is read. NVIDIA's code is not looked
  /// into.
  bool looks_inside = false;
  /// What its objects import, which a link with the static runtime hides.
  std::vector<Import> object_imports{};
  std::string stub_driver{};  ///< The stub of libcuda that its run path leads to until it is installed
};

/// Depends on this binary and this machine alone.
Prediction predict(const DeviceCode& code, Machine machine, const Premises& premises = {});

/// The oldest driver on which all that is predicted to load does so; unknown where nothing loads.
Floor driver_floor(const DeviceCode& code, const Prediction& prediction);
/// Asks nothing unless a kernel's parameters pass the old limit, and the rest of the container's floor is lower.
Floor parameter_floor(const DeviceCode& code, const Outcome& outcome);

/// For a file that has no device code of its own: what certainly stops it, and its oldest driver.
std::optional<Choice> find_host_failure(Build build, const Machine& machine);
Floor floor_of_host_code(const Build& build);

}  // namespace cuda_portable
