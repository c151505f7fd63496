#pragma once

#include "os/files.hpp"
#include "planning/compiler.hpp"

namespace cuda_portable {

/// The one that a build would take: CUDACXX, then under CUDA_HOME or CUDA_PATH, then on PATH, then in /usr/local/cuda.
std::optional<std::string> find_nvcc();
/// Its answers pass through a file in `folder`. Throws InputError if it is no nvcc.
CudaCompiler ask_nvcc(const std::string& nvcc, const fs::path& folder);

}  // namespace cuda_portable
