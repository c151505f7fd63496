// Compilers that come along in a package, and build its kernels when it runs.
#pragma once

#include "binary/binary.hpp"
#include "compat/selection.hpp"

namespace cuda_portable {

struct BundledCompiler {
  std::string path;
  std::string name;  ///< "ptxas", "NVRTC", "nvJitLink" or "libnvvm"
  Build build;       ///< Its own CUDA version and host

  /// Its PTX serves later GPUs too, so it need not know them.
  [[nodiscard]] bool makes_only_ptx() const { return name == "libnvvm"; }
};

/// Told by the file's name. The version is read from its bytes; it is never run.
std::optional<BundledCompiler> find_compiler(const Binary& binary);

/// Whether it can compile for this compute capability.
Answer compiles_for(const BundledCompiler& compiler, int sm);

}  // namespace cuda_portable
