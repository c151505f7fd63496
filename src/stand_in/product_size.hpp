// How large the pretended GPU is, as far as its name says.
#pragma once

#include <cstdint>

#include "compat/gpu.hpp"

namespace cuda_portable {

/// 0 stands for the real GPU's.
struct ProductSize {
  int multiprocessors = 0;
  std::uint64_t memory = 0;
};

ProductSize size_of_product(const Gpu& gpu);

/// "40GiB", "512MiB" or "24GB", in bytes; 0 for "real". As on a GPU's box, a GB is a GiB. Throws InputError.
std::uint64_t parse_memory(std::string_view text);

}  // namespace cuda_portable
