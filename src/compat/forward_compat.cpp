#include "compat/forward_compat.hpp"

#include "compat/floors.hpp"
#include "support/error.hpp"

namespace cuda_portable {
namespace {

CompatAnswer judge_base_driver(const Version& driver, const Version& cuda) {
  const auto subject = fmt::format("cuda-compat {} on driver {}", cuda.text(), driver.text());
  CompatAnswer unconfirmed{Answer::unknown, subject + " is unconfirmed"};
  const auto found = facts().compat_bases.find(driver.major_number());
  if (found == facts().compat_bases.end()) return unconfirmed;
  const auto& base = found->second;
  if (base.lowest_build && !driver.reaches(*base.lowest_build)) {
    return {Answer::no,
            fmt::format("cuda-compat needs at least build {} of this driver branch", base.lowest_build->text())};
  }
  if (base.first && base.last && cuda >= *base.first && cuda <= *base.last) return {Answer::yes, {}};
  return base.are_later_ones_refused && (!base.last || cuda > *base.last)
             ? CompatAnswer{Answer::no, subject + " is not supported"}
             : unconfirmed;
}

}  // namespace

CompatAnswer can_use_forward_compat(const Gpu& gpu, const Version& driver, const Version& cuda) {
  const auto branch = branch_of_cuda(cuda);
  if (branch && driver.reaches(*branch)) return {Answer::no, {}};
  if (gpu.gpu_class == "geforce") return {Answer::no, "GeForce GPUs cannot use cuda-compat (error 804)"};
  if (!branch) return {Answer::unknown, fmt::format("cuda-compat {} is newer than our tables", cuda.text())};
  if (gpu.gpu_class == "jetson")
    return {Answer::unknown, "which of Jetson's own compat packages suit this driver is unconfirmed"};
  auto base = judge_base_driver(driver, cuda);
  if (gpu.gpu_class == "datacenter" || base.usable == Answer::no) return base;
  return {Answer::unknown, gpu.gpu_class.empty() ? "cuda-compat depends on the kind of GPU; name the product"
                                                 : "only some workstation GPUs can use cuda-compat"};
}

Version parse_cuda_version(std::string_view text) {
  const auto version = Version::parse(text);
  if (!version || version->major_number() >= 100 || text.find('.') == std::string_view::npos) {
    throw InputError("'{}' is not a CUDA version such as 13.0", text);
  }
  return {version->major_number(), version->minor_number()};
}

}  // namespace cuda_portable
