#include "shipped/kernel_limits.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "compat/gpu_limits.hpp"
#include "findings/finding.hpp"
#include "os/demangle.hpp"
#include "predict/kernel_needs.hpp"
#include "support/text.hpp"

namespace cuda_portable {

bool has_kernel_limits(const Container& container, const Image& image) {
  // A separable object's registers are not final until its device link.
  return image.name.kind == ImageKind::cubin && container.role != ContainerRole::relocatable;
}

void KernelLimits::add(const DeviceCode& code) {
  const auto cubins = code.readable_images(has_kernel_limits);
  std::vector<std::vector<Kernel>> kernels(cubins.size());
  code.read_in_parallel(cubins, [&](std::size_t index) { kernels[index] = read_symbols(*cubins[index]).kernels; });
  for (std::size_t index = 0; index < cubins.size(); ++index) {
    const auto& image = cubins[index]->name;
    const auto gpu = limits_of(image.sm);
    for (const auto& kernel : kernels[index]) {
      KernelLimit limit{kernel.registers, kernel.shared_bytes, std::nullopt};
      if (gpu && kernel.registers != 0) limit.largest_block = largest_block(*gpu, needs_of(kernel, image.sm));
      auto& kept = by_symbol_[kernel.symbol].try_emplace(image, limit).first->second;
      if (limit.largest_block < kept.largest_block) kept = limit;
    }
  }
}

KernelNames KernelLimits::symbols() const {
  KernelNames symbols;
  for (const auto& [symbol, images] : by_symbol_) symbols.push_back(symbol);
  return symbols;
}

const KernelLimits::ByImage& KernelLimits::of(const std::string& symbol) const {
  static const ByImage none;
  const auto found = by_symbol_.find(symbol);
  return found == by_symbol_.end() ? none : found->second;
}

std::string KernelLimits::as_text(const std::string& symbol, std::string_view indent) const {
  std::string text;
  for (const auto& [image, limit] : of(symbol)) {
    text += fmt::format("{}{:<8}{:>3} registers, {} bytes of static shared memory, largest block {}\n", indent,
                        image.text(), limit.registers, limit.shared_bytes,
                        limit.largest_block ? std::to_string(*limit.largest_block) : "unknown");
  }
  return text;
}

nlohmann::json KernelLimits::as_json(const std::string& symbol) const {
  auto images = nlohmann::json::object();
  for (const auto& [image, limit] : of(symbol)) {
    auto& row = images[image.text()];
    row = {{"registers", limit.registers}, {"shared_bytes", limit.shared_bytes}, {"largest_block", nullptr}};
    if (limit.largest_block) row["largest_block"] = *limit.largest_block;
  }
  return images;
}

std::vector<Finding> KernelLimits::find_shrunk_blocks(const KernelLimits& before) const {
  struct Shrinkage {
    const std::string* symbol;
    KernelLimit was;
    KernelLimit is;
  };
  std::map<ImageName, std::vector<Shrinkage>> by_image;
  std::vector<std::string> symbols;
  for (const auto& [symbol, images] : by_symbol_) {
    const auto& earlier = before.of(symbol);
    for (const auto& [image, limit] : images) {
      const auto was = earlier.find(image);
      if (was == earlier.end() || !limit.largest_block || limit.largest_block >= was->second.largest_block) continue;
      by_image[image].push_back({&symbol, was->second, limit});
      symbols.push_back(symbol);
    }
  }
  prefetch_demangled(symbols);
  std::vector<Finding> findings;
  for (const auto& [image, shrunk] : by_image) {
    Finding finding{
        .code = codes::block_shrank,
        .severity = Severity::warning,
        .headline = fmt::format("the largest block of {} shrank in {}; a launch that used to fit may now fail.",
                                count_of(shrunk.size(), "kernel"), image.text()),
        .fixes = {"if it is launched with more threads than that, give it __launch_bounds__ for that many"}};
    for (const auto& [symbol, was, is] : shrunk) {
      finding.details.push_back(fmt::format("{} went from {} threads to {} ({} registers, was {}).",
                                            short_kernel_name(*symbol), was.largest_block.value_or(0),
                                            is.largest_block.value_or(0), is.registers, was.registers));
      finding.kernels.push_back(*symbol);
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace cuda_portable
