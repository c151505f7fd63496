#include "binary/kernels.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace cuda_portable {

ImageSymbols read_symbols(const Image& image) {
  auto bytes = image.unpack();
  try {
    if (image.name.kind == ImageKind::ptx) return read_ptx_symbols(bytes);
    return read_cubin_symbols(Region::of(std::move(bytes)), image.name.sm, image.is_debug);
  } catch (const InputError& error) {
    throw InputError("in the {} image at offset {}: {}", image.name.text(), image.entry.file_offset(), error.what());
  }
}

std::optional<std::vector<std::string>> read_kernel_names(const Container& container) {
  std::vector<std::string> names;
  bool is_known = container.images.empty();
  for (const auto& image : container.images) {
    if (!image.is_readable()) continue;
    is_known = true;
    for (auto& kernel : read_symbols(image).kernels) names.push_back(std::move(kernel.symbol));
  }
  if (!is_known) return std::nullopt;
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace cuda_portable
