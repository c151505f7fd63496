#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compat/cause.hpp"

namespace cuda_portable {

struct CompilerKind {
  std::string name;
  std::vector<std::string> files;
};

/// data/packages.json. All are shell patterns.
struct PackageFacts {
  std::vector<CompilerKind> compilers;
  std::vector<std::string> special_purpose_libraries;  ///< Of `library_name`
  std::vector<std::string> cuda_runtime_libraries;     ///< Likewise
  std::vector<std::string> framework_libraries;        ///< Likewise
  std::vector<std::string> optional_modules;           ///< Of paths
  std::vector<std::string> system_libraries;
  std::vector<std::string> requirements_with_gpu_code;
  std::vector<std::string> vendor_families;
  std::vector<std::string> launcher_kernels;
};

const PackageFacts& package_facts();

/// The first and the last CUDA whose compilers know a compute capability.
struct ToolkitRange {
  Version first;
  std::optional<Version> last;
};

std::optional<ToolkitRange> toolkits_for(int sm);

}  // namespace cuda_portable
