#include "planning/planner.hpp"

#include <algorithm>

#include "compat/gpu_names.hpp"
#include "compat/products.hpp"
#include "compat/selection.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

/// A GPU, and what its spelling asks for: 90a, 8.6+PTX, compute_80.
struct Wish {
  Gpu gpu;
  Suffix suffix = Suffix::none;
  bool adds_ptx = false;
  bool is_virtual = false;
  bool is_implied = false;  ///< By `all`
};

Wish wish_of(const Gpu& gpu) {
  Wish wish{gpu};
  auto name = to_lower(gpu.name);
  wish.adds_ptx = name.ends_with("+ptx");
  if (!gpu.product.empty()) return wish;
  const auto key = gpu_name_key(name.substr(0, name.find('+')));
  const auto after_number = key.substr(key.find_last_of("0123456789") + 1);
  if (after_number.starts_with('a')) wish.suffix = Suffix::specific;
  if (after_number.starts_with('f')) wish.suffix = Suffix::family;
  wish.is_virtual = key.starts_with("compute") || key.ends_with("virtual");
  return wish;
}

/// PyTorch's names ask for PTX too, which a list of GPUs does not keep.
std::string with_torch_names_spelt_out(const std::string& entry) {
  if (find_product(entry)) return entry;
  std::string items;
  for (const auto& word : split(entry, " ")) {
    const auto named = torch_architectures().find(word);
    if (named == torch_architectures().end() && word[0] > '9') return entry;
    for (const auto& item : named == torch_architectures().end() ? std::vector{word} : named->second)
      items += item + " ";
  }
  return items;
}

std::vector<Wish> wishes_in(const std::string& list, const CudaCompiler& compiler) {
  std::vector<Wish> wishes;
  for (const auto& entry : split(list, ",;")) {
    const auto word = to_lower(entry);
    if (word == "native") {
      throw PlanRefusal(
          "native builds for whatever GPU this machine has, and other GPUs would get error 209. Name the GPUs, as in "
          "--gpu A100,H100");
    }
    if (word != "all" && word != "all-major") {
      for (const auto& gpu : parse_gpu_list(with_torch_names_spelt_out(entry))) wishes.push_back(wish_of(gpu));
      continue;
    }
    const auto all = compiler.capabilities();
    for (const int sm : all) {
      if (word == "all" || sm % 10 == 0 || sm == all.front())
        wishes.push_back({.gpu = parse_gpu(dotted_capability(sm)), .is_implied = true});
    }
  }
  if (wishes.empty()) throw InputError("the list of GPUs names no GPU");
  return wishes;
}

bool can_ever_drive(const Version& driver, int sm) {
  const auto* row = facts().architecture(sm);
  if (row == nullptr) return true;
  return !(row->first_driver && *row->first_driver > driver) &&
         !(row->last_driver && driver.branch() > *row->last_driver);
}

/// The GPUs that --ptx names; ALL is not among them.
std::vector<Gpu> gpus_for_ptx(const std::string& list) {
  std::vector<Gpu> gpus;
  for (const auto& text : split(list, ",;")) {
    if (to_lower(text) == "all") continue;
    const auto wish = wish_of(parse_gpu(text));
    if (wish.suffix != Suffix::none || wish.gpu.driver)
      throw InputError("'{}' is not a plain compute capability. --ptx takes ALL, or values such as 80", text);
    gpus.push_back(wish.gpu);
  }
  return gpus;
}

/// Adds PTX for each known discrete GPU above the lowest of `declared` that could load nothing.
void fill_holes(Images& images, const std::set<int>& declared) {
  for (const auto& row : facts().architectures) {
    if (row.sm >= *declared.begin() && !pick_image(images, row.sm) && is_discrete(row.sm))
      images.insert(ptx_for(*std::prev(declared.upper_bound(row.sm))));
  }
}

/// nvcc refuses a plain cubin beside the family's.
Images without_clashes(const Images& images) {
  auto kept = images;
  for (const auto& image : images) {
    if (image == cubin_for(image.sm, Suffix::family)) kept.erase(cubin_for(image.sm));
  }
  return kept;
}

std::set<int> capabilities_in(const Images& images) {
  std::set<int> all;
  for (const auto& image : images) all.insert(image.sm);
  return all;
}

}  // namespace

void validate(const PlanRequest& request) {
  wishes_in(request.gpus, CudaCompiler::for_every_known_gpu());
  gpus_for_ptx(request.ptx);
  if (!request.driver.empty()) parse_driver(request.driver);
}

BuildPlan make_plan(const PlanRequest& request, const CudaCompiler& compiler) {
  BuildPlan plan{compiler, {}, {}};
  const auto driver = request.driver.empty() ? std::nullopt : std::optional(parse_driver(request.driver));
  std::set<int> declared;
  for (auto& wish : wishes_in(request.gpus, compiler)) {
    auto& gpu = wish.gpu;
    gpu.sm = compiler.own_number(gpu.sm);
    const int built = compiler.capability_to_build(gpu.name, gpu.sm);
    if (wish.suffix != Suffix::none) compiler.require(cubin_for(gpu.sm, wish.suffix));
    plan.images.insert({wish.is_virtual ? ImageKind::ptx : ImageKind::cubin, built, wish.suffix});
    if (wish.adds_ptx) plan.images.insert(ptx_for(built));
    declared.insert(built);
    if (!gpu.driver && driver && (!wish.is_implied || can_ever_drive(*driver, gpu.sm))) gpu.driver = driver;
    const auto is_same = [&](const Gpu& other) { return other.name == gpu.name && other.driver == gpu.driver; };
    if (std::none_of(plan.gpus.begin(), plan.gpus.end(), is_same)) plan.gpus.push_back(gpu);
  }
  plan.images.insert(ptx_for(*declared.rbegin()));
  fill_holes(plan.images, declared);
  for (const auto& gpu : gpus_for_ptx(request.ptx))
    plan.images.insert(ptx_for(compiler.capability_to_build(gpu.name, compiler.own_number(gpu.sm))));
  if (const auto words = split(to_lower(request.ptx), ",;"); std::count(words.begin(), words.end(), "all") > 0) {
    for (const int sm : declared) plan.images.insert(ptx_for(sm));
  }
  plan.images = without_clashes(plan.images);
  return plan;
}

Images suffixed_cubins(const BuildPlan& plan, const Images& images) {
  Images cubins;
  for (const auto& image : images) {
    const auto cubin = cubin_for(image.sm, image.suffix);
    if (image.suffix != Suffix::none && plan.compiler.cubins.contains(cubin)) cubins.insert(cubin);
  }
  return cubins;
}

Images serving_cubins(const BuildPlan& plan, const Images& images) {
  auto cubins = suffixed_cubins(plan, images);
  std::erase_if(cubins, [&](const ImageName& cubin) {
    return std::none_of(plan.gpus.begin(), plan.gpus.end(),
                        [&](const Gpu& gpu) { return runs_on(cubin, gpu.sm) == Answer::yes; });
  });
  return cubins;
}

Images images_with_suffixes(const BuildPlan& plan, const Images& own) {
  auto images = plan.images;
  auto all = own;
  all.insert(images.begin(), images.end());
  const auto kept = serving_cubins(plan, all);
  if (kept.empty()) return images;
  for (const auto& gpu : plan.gpus) {
    if (pick_image(kept, gpu.sm)) images.erase(cubin_for(gpu.sm));
  }
  images.insert(kept.begin(), kept.end());
  fill_holes(images, capabilities_in(plan.images));
  for (const auto& cubin : kept) images.insert(ptx_for(cubin.sm));
  return without_clashes(images);
}

Images images_from_minimum(const CudaCompiler& compiler, const Images& images, int minimum) {
  auto kept = images;
  if (std::erase_if(kept, [&](const ImageName& image) { return image.sm < minimum; }) == 0 || kept.empty()) return kept;
  // The program's other code runs on the GPUs between, and host code will offer them these kernels.
  auto floors = capabilities_in(kept);
  floors.insert(compiler.cubins.lower_bound(cubin_for(minimum))->sm);
  fill_holes(kept, floors);
  return kept;
}

}  // namespace cuda_portable
