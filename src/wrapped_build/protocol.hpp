// What the tool and its preloaded library agree on.
#pragma once

namespace cuda_portable::wrapping {

inline constexpr const char* folder_variable = "CUDA_PORTABLE_BUILD_FOLDER";
/// In that folder, a link to the tool.
inline constexpr const char* tool_link = "/cuda-portable";

/// The tool is run as `cuda-portable OPTION PROGRAM ARGUMENT...`, and sets `variable` for the real program.
struct Role {
  const char* option;
  const char* variable;
};
inline constexpr Role compiler{"--in-place-of-nvcc", "CUDA_PORTABLE_INSIDE_NVCC"};
inline constexpr Role linker{"--in-place-of-linker", "CUDA_PORTABLE_INSIDE_LINKER"};

}  // namespace cuda_portable::wrapping
