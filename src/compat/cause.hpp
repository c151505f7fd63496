#pragma once

#include <string>

#include "support/arch.hpp"
#include "support/version.hpp"

namespace cuda_portable {

enum class Answer { no, unknown, yes };

/// Why code does not run, or why that is not known. findings/codes.hpp gives each its code.
enum class Cause {
  none,
  // The machine
  wrong_host,
  past_last_cuda,
  past_last_driver,
  before_first_driver,
  // The driver against the build
  driver_too_old,
  toolkit_unknown,
  compression_too_new,
  ptx_too_new,
  concat_too_new,
  driver_function_too_new,
  parameters_too_large,
  // The libraries
  library_symbol_missing,
  runtime_of_other_major,
  stub_driver,
  library_not_found,
  // The images
  no_image,
  jit_off,
  image_unreadable,
  image_rule_unconfirmed,
  driver_not_given,
  // Separable code
  kernel_not_linked,
  device_link_empty,
  device_symbol_unresolved,
  // What fails only on a path that the program may avoid
  kernel_missing,
  kernel_never_built,
  kernel_built_twice,
  embedded_code_unusable,
  runtime_call_too_new,
  nvrtc_ptx_too_new,
  two_cuda_majors,
  // What turns a failure into a doubt
  driver_build_unconfirmed,
  fallback_unconfirmed,
  compat_unconfirmed,
};

/// Whether a newer libcuda alone mends it, as a cuda-compat package brings one.
bool is_mended_by_compat(Cause cause);

/// A cause with the facts that a sentence about it needs. Which of them are set depends on the cause.
struct Reason {
  Cause cause = Cause::none;
  ImageName image{};
  Version version{};   ///< Of the toolkit, or of the PTX
  Version limit{};     ///< The driver or CUDA version that it is held against
  std::string name{};  ///< A symbol, a CPU or a GPU family
  std::string library{};

  bool operator==(const Reason&) const = default;
};

}  // namespace cuda_portable
