// The codes that only `cuda-portable build` raises.
#pragma once

#include "findings/codes.hpp"

namespace cuda_portable::codes {

inline const Code nvcc_not_called =
    declare({"nvcc-not-called", error, Topic::policy, "The command of `build` compiled nothing with nvcc."});
inline const Code source_needs_scope =
    declare({"source-needs-scope", error, Topic::policy, "A file compiles for some of the planned GPUs only."});

}  // namespace cuda_portable::codes
