#include "fleet/fleet.hpp"

#include <algorithm>
#include <set>

#include "compat/facts.hpp"
#include "support/arch.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::string with_decimal_point(std::string text) {
  std::replace(text.begin(), text.end(), ',', '.');
  return text;
}

std::string canonical_cpu(const std::string& name) {
  const auto lower = to_lower(name);
  return lower == "arm64" || lower == "aarch64" ? "aarch64" : "";
}

/// nvidia-smi's table cuts long names short: "NVIDIA A100-SXM...".
std::string without_cut_word(std::string name) {
  if (!name.ends_with("...")) return name;
  return name.substr(0, name.find_last_of(" -"));
}

}  // namespace

std::optional<int> parse_listed_capability(std::string text) {
  text = with_decimal_point(to_lower(text));
  if (text.size() > 3 && text.ends_with('0') && text[text.size() - 3] == '.') text.pop_back();
  const auto whole = parse_digits(text);
  return whole && *whole < 30 ? std::optional(*whole * 10) : parse_capability(text);
}

bool is_blank_value(std::string_view text) {
  static const std::set<std::string> blanks{"",     "-",      "--",     "n/a",  "[n/a]",          "na",
                                            "none", "<none>", "(null)", "null", "[not supported]"};
  return text.size() < 16 && blanks.contains(to_lower(text));
}

Fleet::Fleet(const std::vector<std::string>& mappings) {
  for (const auto& mapping : mappings) {
    const auto equals = mapping.rfind('=');
    if (equals == std::string::npos) throw InputError("--map takes NAME=GPU, such as fastgpu=A100, not '{}'", mapping);
    mapped_[to_lower(trim(std::string_view(mapping).substr(0, equals)))] = parse_gpu(mapping.substr(equals + 1));
  }
}

void Fleet::refuse(std::size_t line, const std::string& problem) const {
  throw InputError("{}:{}: {}", path_, line, problem);
}

void Fleet::warn_once(std::size_t line, const std::string& doubt) {
  warnings_.try_emplace(path_, fmt::format("{}:{}: {}", path_, line, doubt));
}

const std::optional<Gpu>& Fleet::identify(std::string_view name) {
  if (const auto known = identified_.find(name); known != identified_.end()) return known->second;
  const auto mapped = mapped_.find(to_lower(name));
  return identified_[std::string(name)] =
             mapped != mapped_.end() ? mapped->second : find_product(without_cut_word(std::string(name)));
}

Gpu Fleet::resolve(const Sighting& sighting) {
  std::optional<int> listed_sm;
  if (!is_blank_value(sighting.capability)) {
    listed_sm = parse_listed_capability(sighting.capability);
    if (!listed_sm) refuse(sighting.line, fmt::format("'{}' is not a compute capability", sighting.capability));
  }
  const auto name = sighting.name.empty() ? "gpu" : sighting.name;
  std::optional<Gpu> gpu;
  for (const auto& hint : sighting.hints) {
    const auto& hinted = identify(hint);
    if (hinted && gpu && hinted->sm != gpu->sm) {
      refuse(sighting.line, fmt::format("this node's features name both {} and {}", gpu->product, hinted->product));
    }
    if (hinted) gpu = hinted;
  }
  if (identify(name) && (!gpu || !sighting.name.empty())) gpu = identify(name);
  if (gpu && listed_sm && gpu->sm != *listed_sm && !mapped_.contains(to_lower(name))) {
    const auto* row = facts().architecture(gpu->sm);
    // Thor has had two numbers.
    if (row == nullptr || row->same_as != *listed_sm) {
      refuse(sighting.line, fmt::format("{} has compute capability {}, but is listed with {}", name,
                                        dotted_capability(gpu->sm), sighting.capability));
    }
  }
  if (gpu) return *gpu;
  if (listed_sm) return parse_gpu(dotted_capability(*listed_sm));
  std::string problem = "the listing does not say which GPU this is";
  try {
    if (!sighting.name.empty()) {
      parse_gpu(name);
      problem = fmt::format("'{}' is no product's name", name);
    }
  } catch (const InputError& error) {
    problem = error.what();
  }
  refuse(sighting.line, fmt::format("{}. Say what it is with --map '{}=<gpu>'", problem, name));
}

void Fleet::add(const Sighting& sighting) {
  auto gpu = resolve(sighting);
  if (!is_blank_value(sighting.driver)) {
    try {
      gpu.driver = parse_driver(with_decimal_point(sighting.driver));
    } catch (const InputError& error) {
      refuse(sighting.line, error.what());
    }
  }
  if (gpu.host_cpu != "aarch64") gpu.host_cpu = canonical_cpu(sighting.host_cpu);
  gpu.name = gpu.product.empty() ? dotted_capability(gpu.sm) : gpu.product;
  auto& kept = gpus_.try_emplace({gpu.sm, gpu.name, gpu.host_cpu}, gpu).first->second;
  if (gpu.driver && (!kept.driver || *gpu.driver < *kept.driver)) kept.driver = gpu.driver;
  ++sightings_;
}

std::vector<Gpu> Fleet::gpus() const {
  std::vector<Gpu> all;
  for (const auto& [key, gpu] : gpus_) all.push_back(gpu);
  return all;
}

}  // namespace cuda_portable
