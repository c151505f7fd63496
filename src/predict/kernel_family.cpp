#include "predict/kernel_family.hpp"

#include <algorithm>

#include "compat/package_facts.hpp"
#include "os/patterns.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::size_t count_digits(std::string_view text) { return std::min(text.find_first_not_of("0123456789"), text.size()); }

/// "sm", in either case.
std::size_t find_architecture_mark(std::string_view name) {
  const auto found = std::adjacent_find(name.begin(), name.end(), [](char first, char second) {
    return (second == 'm' || second == 'M') && (first == 's' || first == 'S');
  });
  return found == name.end() ? std::string_view::npos : static_cast<std::size_t>(found - name.begin());
}

/// Takes `N3foo3barE` or `3foo` off the start, as far as its template arguments.
std::string take_qualified_name(std::string_view& rest) {
  const bool is_nested = rest.starts_with('N');
  if (is_nested) rest.remove_prefix(1);
  std::string name;
  while (!rest.empty() && (is_nested || name.empty())) {
    if (rest.front() == 'L' || (rest.front() == 'S' && rest.find('_') <= 3)) {
      // The mark of a static name, or a reference to a namespace that was named before.
      rest.remove_prefix(rest.front() == 'L' ? 1 : rest.find('_') + 1);
      continue;
    }
    const auto digits = count_digits(rest);
    const auto length = static_cast<std::size_t>(parse_digits(rest.substr(0, digits)).value_or(0));
    if (length == 0 || length > rest.size() - digits) break;
    const auto part = rest.substr(digits, length);
    rest.remove_prefix(digits + length);
    // These differ from file to file, or spell out the architectures of the build.
    const bool is_noise = part.starts_with("_GLOBAL__N") || part.starts_with("_INTERNAL_") || part.starts_with("_V_") ||
                          part.ends_with("_NS") || part.find("_SM_") != std::string::npos;
    if (!is_noise) name += (name.empty() ? "" : "::") + std::string(part);
  }
  return name;
}

}  // namespace

std::string kernel_family(std::string_view symbol) {
  if (symbol.starts_with("__nv_static_")) symbol.remove_prefix(std::min(symbol.find("__Z"), symbol.size() - 2) + 1);
  if (!symbol.starts_with("_Z")) {
    constexpr std::size_t longest_word = 16;
    const auto first = symbol.find('_', 1);
    return std::string(symbol.substr(0, first >= longest_word ? first : symbol.find('_', first + 1)));
  }
  auto rest = symbol.substr(2);
  auto name = take_qualified_name(rest);
  if (rest.starts_with('I') && matches_any(name, package_facts().launcher_kernels)) {
    rest.remove_prefix(1);
    if (auto inner = take_qualified_name(rest); !inner.empty()) return inner;
  }
  return name.empty() ? std::string(symbol) : name;
}

std::string without_architectures(std::string_view name) {
  std::string plain;
  plain.reserve(name.size());
  for (auto at = find_architecture_mark(name); at != std::string_view::npos; at = find_architecture_mark(name)) {
    plain += name.substr(0, at + 2);
    name.remove_prefix(at + 2);
    const std::size_t gap = name.starts_with('_') ? 1 : 0;
    const auto digits = count_digits(name.substr(gap));
    if (digits < 2) continue;
    name.remove_prefix(gap + (name[gap] == '1' ? std::min<std::size_t>(digits, 3) : 2));
    if (name.starts_with('a') || name.starts_with('f')) name.remove_prefix(1);
  }
  return plain += name;
}

std::string base_of_family(std::string_view family) {
  auto plain = without_architectures(family);
  if (plain.size() != family.size() && to_lower(plain).ends_with("_sm")) plain.resize(plain.size() - 3);
  return plain;
}

}  // namespace cuda_portable
