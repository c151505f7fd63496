#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compat/selection.hpp"
#include "predict/device_code.hpp"

namespace cuda_portable {

/// Why a container's outcome is not held against the machine.
enum class Excuse {
  none,
  nothing_to_run,  ///< It holds nothing that host code could ask for
  scoped,          ///< Its build declared it to be for other GPUs
  vendor,          ///< NVIDIA's code, which chooses among its containers at run time
  specialised,     ///< Another GPU's variant of kernels that do load
  data,            ///< Outside the named sections: the program loads it itself, if it wants it
  ignored,         ///< The user exempted it
};

/// What becomes of one container's kernels on one machine.
struct Outcome : Choice {
  const Container* container = nullptr;
  const Image* image = nullptr;  ///< For separable code, possibly an image of the linked container
  KernelNames lost_kernels{};    ///< Those that a device link dropped
  Excuse excuse = Excuse::none;
  /// The driver cannot load it, but it holds LTO-IR for this GPU, which a later link or nvJitLink makes a cubin of.
  bool awaits_link = false;

  [[nodiscard]] bool counts() const { return excuse == Excuse::none; }
};

/// Says which images the driver is shown; empty for all of them.
using ImageFilter = std::function<bool(const Container&, const Image&)>;

Candidate candidate_of(const Image& image);
bool has_plain_ptx(const Container& container);

/// The selection rules applied to one container by itself.
Outcome judge_container(const Container& container, const Machine& machine, const ImageFilter& visible = {});

/// One outcome for each input of a device link.
std::vector<Outcome> judge_link_group(const DeviceCode& code, const LinkGroup& group, const Machine& machine,
                                      const ImageFilter& visible = {});

}  // namespace cuda_portable
