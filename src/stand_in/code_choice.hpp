// What the real GPU runs in place of the code that a pretended GPU would get. It depends on its arguments alone.
#pragma once

#include <memory>

#include "predict/outcome.hpp"

namespace cuda_portable {

enum class Fidelity {
  rehearsed,   ///< That GPU's own image, or the PTX that it was made from
  older_ptx,   ///< Its cubin has no PTX, so PTX from an earlier compilation pass runs
  real_image,  ///< The real GPU runs its own image
  unrunnable,  ///< The real GPU can run nothing of it
  refused,     ///< The pretended GPU or its driver would not load it
};

struct CodeChoice {
  Fidelity fidelity = Fidelity::real_image;
  int error = 0;                     ///< For code that is refused
  std::vector<std::string> parts{};  ///< One for each container; none where the driver gets them as they are
  const Image* theirs = nullptr;     ///< What the pretended GPU would run
  const Image* ours = nullptr;       ///< What the real GPU runs, or the cubin that its PTX came out of
  bool is_retargeted = false;
  bool reads_multiprocessor_id = false;
  std::string lack{};  ///< Why it is not rehearsed, as a clause
};

/// What one call gives to the driver: a fatbin, a cubin or PTX, or a device link's result and then its inputs. Throws
/// InputError if a part cannot be read.
std::unique_ptr<DeviceCode> read_given_code(std::vector<std::string> parts);

CodeChoice choose_code(const DeviceCode& code, const Machine& pretended, const Machine& real);

bool reads_multiprocessor_id(std::string_view ptx);

}  // namespace cuda_portable
