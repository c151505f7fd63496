#pragma once

#include <set>

#include "compat/gpu.hpp"

namespace cuda_portable {

/// A whole system in the input: a container image, or an unpacked root. Nothing in one helps another.
struct Root {
  std::string label;  ///< With which the labels of its files start
  std::string name{};
  bool has_siblings = false;  ///< The same input holds other images
  bool is_absent = false;     ///< An index lists this platform, but it was not pulled
  std::string cpu{};
  std::set<std::string> cpus_at_hand{};  ///< Of it and its siblings
  std::vector<std::string> requirements{};
  std::optional<Version> compat_cuda{};  ///< Of the cuda-compat package that it holds

  /// A GPU is held to the image for its host, which is x86-64 unless its name says otherwise. Where there is no such
  /// image, it is held to all.
  [[nodiscard]] bool serves(const Gpu& gpu) const {
    const auto host = gpu.host_cpu.empty() ? "x86_64" : gpu.host_cpu;
    return cpu == host || (!is_absent && (cpu.empty() || !cpus_at_hand.contains(host)));
  }
};

}  // namespace cuda_portable
