#include "planning/file_plan.hpp"

#include <algorithm>

namespace cuda_portable {
namespace {

/// -arch=sm_90a brings plain PTX of the same capability, which does not make a file general.
bool has_general_image(const Images& own) {
  return std::any_of(own.begin(), own.end(), [&](const ImageName& image) {
    const auto is_suffixed_twin = [&](const ImageName& other) {
      return other.sm == image.sm && other.suffix != Suffix::none;
    };
    return image.suffix == Suffix::none &&
           (image.kind != ImageKind::ptx || std::none_of(own.begin(), own.end(), is_suffixed_twin));
  });
}

FilePlan plan_for_architectures(const BuildPlan& plan, const std::vector<ImageName>& architectures) {
  const Images wanted(architectures.begin(), architectures.end());
  auto cubins = serving_cubins(plan, wanted);
  // The project links the object whether or not a GPU needs it.
  if (cubins.empty()) cubins = suffixed_cubins(plan, wanted);
  if (cubins.empty()) plan.compiler.require(architectures.front());
  return {cubins, {{cubins.begin(), cubins.end()}}};
}

FilePlan plan_from_minimum(const BuildPlan& plan, const Images& own, int minimum) {
  auto images = images_from_minimum(plan.compiler, images_with_suffixes(plan, own), minimum);
  if (images.empty()) {
    const auto lowest = plan.compiler.cubins.lower_bound(cubin_for(minimum));
    if (lowest == plan.compiler.cubins.end())
      throw PlanRefusal("CUDA {} builds for nothing from {} up", plan.compiler.toolkit.text(),
                        dotted_capability(minimum));
    images = {ptx_for(lowest->sm)};
  }
  return {images, {{}, minimum}};
}

}  // namespace

std::string FilePlan::mark() const {
  if (scope.minimum != 0) return fmt::format("from_{}", scope.minimum);
  std::string text;
  for (const auto& cubin : scope.architectures) text += fmt::format("_{}", architecture_of(cubin));
  return text.empty() ? "" : "for" + text;
}

FilePlan plan_file(const BuildPlan& plan, const Images& own, const Scope& declared) {
  if (!declared.architectures.empty()) return plan_for_architectures(plan, declared.architectures);
  if (declared.minimum != 0) return plan_from_minimum(plan, own, declared.minimum);
  const auto cubins = suffixed_cubins(plan, own);
  if (cubins.empty() || has_general_image(own)) return {images_with_suffixes(plan, own)};
  const bool compiles_as_it_is = std::all_of(own.begin(), own.end(), [&](const ImageName& image) {
    return plan.compiler.cubins.contains(cubin_for(image.sm, image.suffix));
  });
  return {compiles_as_it_is ? Images() : cubins, {{cubins.begin(), cubins.end()}}};
}

Images with_older_ptx(const Images& images) {
  const auto first =
      std::find_if(images.begin(), images.end(), [](const auto& each) { return each.suffix != Suffix::none; });
  if (first == images.end() || first == images.begin() || std::prev(first)->sm >= first->sm) return images;
  auto changed = images;
  for (const auto& image : images) {
    if (image.suffix != Suffix::none) changed.erase(ptx_for(image.sm));
  }
  changed.insert(ptx_for(std::prev(first)->sm));
  return changed;
}

}  // namespace cuda_portable
