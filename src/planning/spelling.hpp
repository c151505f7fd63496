// A plan's images as nvcc, CMake, PyTorch and Spack want them.
#pragma once

#include "planning/planner.hpp"

namespace cuda_portable {

std::vector<std::string> image_texts(const Images& images);
std::vector<std::string> gencode_flags(const Images& images);

struct SpeltPlan {
  std::string text;
  std::vector<std::string> notes{};  ///< Where the list departs from the plan
};

/// `format` is nvcc, cudaarchs, torch or spack. Throws PlanRefusal for what that consumer cannot be asked for.
SpeltPlan spell_plan(const BuildPlan& plan, const std::string& format);

}  // namespace cuda_portable
