#pragma once

#include <optional>
#include <vector>

#include "predict/device_code.hpp"

namespace cuda_portable {

/// The GPUs that `cuda_target_architectures(SOURCES)` built a file for. The build leaves this in each of the file's
/// images, as the name of a device variable: `__cuda_portable_for_90a_100f` or `__cuda_portable_from_80`.
struct Scope {
  std::vector<ImageName> architectures;
  int minimum = 0;

  static std::optional<Scope> of_symbol(std::string_view symbol);
  [[nodiscard]] bool covers(int sm) const;
};

std::optional<Scope> find_scope(const DeviceCode& code, const Container& container);
/// The image that `find_scope` reads; null if it reads none.
const Image* image_with_scope_mark(const Container& container);

}  // namespace cuda_portable
