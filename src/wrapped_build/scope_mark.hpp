#pragma once

#include "wrapped_build/real_nvcc.hpp"

namespace cuda_portable {

/// Compiles the variable `__cuda_portable_<mark>` into each image. docs/formats.md describes it.
ProcessResult compile_with_mark(const RealNvcc& nvcc, NvccCall call, const std::string& mark);

}  // namespace cuda_portable
