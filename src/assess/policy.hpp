#pragma once

#include <optional>
#include <set>

#include "compat/selection.hpp"
#include "findings/finding.hpp"

namespace cuda_portable {

/// What code that does not load means for the rest.
enum class Tolerance : std::uint8_t {
  none,         ///< Every fatbin must load: what the reader builds
  partial,      ///< A warning, as long as some of the file loads
  dependency,   ///< Likewise, and suffixed code is the library's own business
  specialised,  ///< Only a package's general code must load
};

/// The whole difference between `check`, `supports`, `diff`, `doctor` and the post-build check. The defaults are those
/// of `check`. Where a severity is optional, there is no finding without one.
struct Policy {
  JitMode jit = JitMode::automatic;
  Tolerance tolerance = Tolerance::none;
  Severity doubt = Severity::error;
  Severity gravest = Severity::error;
  std::optional<Severity> jit_use{};
  std::set<int> jit_is_planned{};  ///< The capabilities that `jit_use` is not for
  std::optional<Severity> missing_ptx{};
  std::optional<Severity> hollow{};
  bool requires_jit = false;          ///< The driver must be able to read the PTX, even beside a cubin
  bool requires_general_code = true;  ///< A file whose code is all excused or scoped for other GPUs does not run
  bool requires_gpu_code = false;     ///< Of each package that was given by itself
  bool reports_hazards = true;        ///< Which unpacks every image
  std::optional<std::uint64_t> max_size{};
  std::set<Code> ignored_warnings{};
  bool tells_each_container = false;
  bool lists_every_kernel = false;  ///< Even of containers that are only counted, which means unpacking them
};

}  // namespace cuda_portable
