// [tool.cuda-portable.sources]: finding a file's entry, and proposing one.
#pragma once

#include "findings/finding.hpp"
#include "planning/file_plan.hpp"
#include "wrapped_build/build.hpp"
#include "wrapped_build/real_nvcc.hpp"

namespace cuda_portable {

/// As a pattern would name it.
std::string name_in_project(const BuildSettings& settings, const std::string& source);
/// Throws PlanRefusal if two entries that differ match it.
Scope declared_scope(const BuildSettings& settings, const std::string& source);

/// After `call` failed with these `images`: the entry with which `source` would compile, found by trying. Nothing if
/// the architectures are not why it failed.
std::optional<Finding> propose_scope(const RealNvcc& nvcc, const NvccCall& call, const std::string& source,
                                     const BuildSettings& settings, const BuildPlan& plan, const Images& images);

}  // namespace cuda_portable
