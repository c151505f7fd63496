#include "stand_in/product_size.hpp"

#include <regex>

#include "compat/gpu_limits.hpp"
#include "compat/products.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {

ProductSize size_of_product(const Gpu& gpu) {
  if (gpu.product.empty()) return {};
  const int multiprocessors = limits_of(gpu.sm, gpu.product).value_or(GpuLimits()).multiprocessors;
  // A cloud's instance name describes more than its GPU.
  const auto name = gpu.name.find(':') == std::string::npos ? to_lower(gpu.name) : "";
  static const std::regex other_chip("laptop|max-?q|embedded|super|mig|[1-8]g[.][0-9]");
  static const std::regex virtual_gpu(product_facts().profile_pattern);
  static const std::regex stated("(?:.*[^0-9])([1-9][0-9]{0,2}) ?gi?b.*");
  std::smatch share;
  std::smatch size;
  const bool is_virtual = std::regex_search(name, share, virtual_gpu);
  const bool is_whole = !is_virtual && !std::regex_search(name, other_chip);
  const auto gib = std::regex_match(name, size, stated) ? size.str(1) : is_virtual ? share.str(1) : "";
  const std::uint64_t named = static_cast<std::uint64_t>(parse_digits(gib).value_or(0)) << 30U;
  const auto listed = is_whole ? memory_of_product(gpu.product) : 0;
  // "T4 16GB" names the listed size, of which a part is held back.
  const bool names_listed = named == 0 || (listed <= named && listed >= named / 10 * 9);
  return {is_whole ? multiprocessors : 0, names_listed ? listed : named};
}

std::uint64_t parse_memory(std::string_view text) {
  const auto word = to_lower(trim(text.substr(0, 32)));
  if (word == "real") return 0;
  static const std::regex size("([0-9]{1,7}(?:[.][0-9]{1,3})?) ?([mg])(?:i?b)?");
  std::smatch parts;
  const double count = std::regex_match(word, parts, size) ? std::stod(parts.str(1)) : 0;
  if (count <= 0) throw InputError("'{}' is not a size of memory. Write one such as 40GiB or 512MiB, or `real`", text);
  return static_cast<std::uint64_t>(count * (parts.str(2) == "g" ? 1U << 30U : 1U << 20U));
}

}  // namespace cuda_portable
