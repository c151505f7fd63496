#pragma once

#include "os/files.hpp"
#include "os/process.hpp"
#include "planning/nvcc_call.hpp"

namespace cuda_portable {

/// Runs the nvcc whose place the tool took. What it needs and leaves lies in `folder`.
struct RealNvcc {
  std::string program;
  fs::path folder;

  /// With `words` as they came, unchanged.
  [[nodiscard]] ProcessResult run_as_given(const std::vector<std::string>& words) const;
  [[nodiscard]] ProcessResult run(const NvccCall& call) const;
  /// Whether the device code of `source` compiles to this cubin. It prints nothing, and leaves nothing.
  [[nodiscard]] bool compiles(const NvccCall& call, const std::string& source, const ImageName& cubin) const;
};

}  // namespace cuda_portable
