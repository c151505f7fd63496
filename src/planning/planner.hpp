// Chooses the images for a list of GPUs. The differential test holds it to cmake/Modules/detail/plan/planner.cmake.
#pragma once

#include "compat/gpu.hpp"
#include "planning/compiler.hpp"

namespace cuda_portable {

/// As the options and the presets spell them. Any but the GPUs may be empty.
struct PlanRequest {
  std::string gpus;
  std::string driver;
  std::string ptx;
};

struct BuildPlan {
  CudaCompiler compiler;
  std::vector<Gpu> gpus;  ///< With their drivers, and numbered as the compiler does
  Images images;
};

/// Throws InputError for a name or a driver that is none, whatever the compiler.
void validate(const PlanRequest& request);
BuildPlan make_plan(const PlanRequest& request, const CudaCompiler& compiler);

/// The suffixed cubins, among those of `images`, that the plan's compiler builds.
Images suffixed_cubins(const BuildPlan& plan, const Images& images);
/// Those of them that run on one of the plan's GPUs.
Images serving_cubins(const BuildPlan& plan, const Images& images);
/// The plan's images, with a project's `own` suffixed cubins in place of the plain ones of the GPUs that they serve.
Images images_with_suffixes(const BuildPlan& plan, const Images& own);
/// What is left of `images` for a file that needs the capability `minimum`; nothing if none reaches it.
Images images_from_minimum(const CudaCompiler& compiler, const Images& images, int minimum);

}  // namespace cuda_portable
