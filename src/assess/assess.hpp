// The one place that decides whether a prediction is a finding, and how severe.
#pragma once

#include "assess/policy.hpp"
#include "predict/prediction.hpp"

namespace cuda_portable {

/// What is amiss, from the gravest kind on.
enum class Lack : std::uint8_t {
  container,       ///< The image's own requirements keep it from starting
  gpu_code,        ///< GPU code is required, and it has none
  nothing_loads,   ///< None of the general code is for this GPU
  hole,            ///< Code that has no image for this GPU, and that nothing replaces
  obstacle,        ///< The driver, the host or a device link stops code that is for this GPU
  compiler,        ///< A bundled compiler does not know this GPU
  doubt,           ///< The facts do not settle whether it loads
  compiler_doubt,  ///< Nor whether the compiler knows this GPU
  source,          ///< Its kernels are compiled when it runs, by a compiler that is not in the input
  specialised,
  optional_part,  ///< Code that the program may never reach does not load
  cubin,          ///< It loads, after a JIT
};

/// A finding, before it is put into words.
struct Fault {
  Lack lack;
  Code code;
  Severity severity = code->severity;

  auto operator<=>(const Fault&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads this
};

/// What the code around a container says of it.
struct Surroundings {
  bool rest_loads = false;      ///< Other code beside it is for this GPU
  bool is_optional = false;     ///< The program may never load its file
  bool is_specialised = false;  ///< It shows itself to be meant for other GPUs
};

std::optional<Fault> assess(Fit fit, const Choice& choice, const Surroundings& surroundings, const Policy& policy);

/// The same for each outcome of a whole file. What stops a file without device code has no outcome.
std::vector<std::pair<Fault, const Outcome*>> assess(const Prediction& prediction, bool is_optional,
                                                     const Policy& policy);

}  // namespace cuda_portable
