#include "predict/hollow.hpp"

#include <map>
#include <set>

#include "compat/libraries.hpp"

namespace cuda_portable {
namespace {

using BodiesByImage = std::map<ImageName, KernelBody>;

bool is_hollow(KernelBody body) { return body != KernelBody::real && body != KernelBody::unknown; }

/// An empty kernel may be a probe, and one that prints and takes no arguments says hello.
bool is_a_complaint(const Kernel& kernel) {
  return kernel.body == KernelBody::trap_only || kernel.body == KernelBody::aborts ||
         (kernel.body == KernelBody::prints_only && kernel.parameter_bytes > 0);
}

std::map<ImageName, ImageUsers> find_image_users(const Container& container, const std::vector<Gpu>& gpus) {
  std::map<ImageName, ImageUsers> users;
  for (const auto& gpu : gpus) {
    const auto outcome = judge_container(container, Machine::of(gpu));
    if (loads(outcome.verdict)) users[outcome.image->name].gpus.push_back(gpu);
  }
  std::optional<ImageName> trailing;
  for (const auto& image : container.images) {
    if (image.name.is_plain_ptx() && (!trailing || image.name.sm > trailing->sm)) trailing = image.name;
  }
  if (trailing) users[*trailing].is_trailing_ptx = true;
  return users;
}

/// An image from another compilation pass in which the kernel does real work.
std::optional<ImageName> find_image_with_body(const BodiesByImage& bodies, const ImageName& hollow) {
  for (const auto& [image, body] : bodies) {
    if (body != KernelBody::real || (image.sm == hollow.sm && image.suffix == hollow.suffix)) continue;
    // PTX whose own cubin came out empty had only work that ptxas removed.
    const auto cubin = bodies.find({ImageKind::cubin, image.sm, image.suffix});
    if (cubin == bodies.end() || !is_hollow(cubin->second)) return image;
  }
  return std::nullopt;
}

}  // namespace

std::vector<HollowKernel> find_hollow_kernels(const DeviceCode& code, const Container& container,
                                              const std::vector<Gpu>& gpus) {
  std::map<std::string, BodiesByImage> kernels;
  std::set<std::string> complaining;
  for (const auto& image : container.images) {
    for (const auto& kernel : code.symbols(image).kernels) {
      if (is_placeholder_kernel(kernel.symbol)) continue;
      kernels[kernel.symbol][image.name] = kernel.body;
      if (is_a_complaint(kernel)) complaining.insert(kernel.symbol);
    }
  }
  const auto users = find_image_users(container, gpus);
  std::vector<HollowKernel> found;
  for (const auto& [symbol, bodies] : kernels) {
    for (const auto& [image, victims] : users) {
      const auto body = bodies.find(image);
      if (body == bodies.end() || !is_hollow(body->second)) continue;
      const auto other = find_image_with_body(bodies, image);
      if (other || complaining.contains(symbol)) found.push_back({symbol, body->second, image, other, victims});
    }
  }
  return found;
}

}  // namespace cuda_portable
