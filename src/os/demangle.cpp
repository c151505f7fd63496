#include "os/demangle.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>

#include "os/demangler.hpp"
#include "os/parallel.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

/// No symbol this short can unfold far.
constexpr std::size_t longest_harmless_symbol = 48;

/// Separable compilation renames a static kernel to `__nv_static_<n>_<n bytes of module id>_<symbol>`.
std::string_view without_static_prefix(std::string_view symbol) {
  constexpr std::string_view prefix = "__nv_static_";
  if (!symbol.starts_with(prefix)) return symbol;
  const auto digits_end = symbol.find('_', prefix.size());
  if (digits_end == std::string_view::npos) return symbol;
  const auto length = parse_digits(symbol.substr(prefix.size(), digits_end - prefix.size()));
  if (!length) return symbol;
  const auto start = digits_end + 2 + static_cast<std::size_t>(*length);
  return start < symbol.size() ? symbol.substr(start) : symbol;
}

/// Messages name the same kernels for each GPU.
struct KnownNames {
  std::mutex lock;
  std::map<std::string, std::string, std::less<>> by_symbol;
};

KnownNames& known_names() {
  static KnownNames known;
  return known;
}

}  // namespace

std::string demangle_without_limits(const std::string& symbol) {
  int status = 0;
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, &status),
                                                    std::free);
  return name ? name.get() : symbol.c_str();
}

std::vector<std::string> demangle_all(const std::vector<std::string>& symbols) {
  // A file with one such name may have thousands, so after a few the rest are left mangled.
  static std::atomic<int> failures_left = 3;
  std::vector<std::string> names;
  names.reserve(symbols.size());
  std::vector<std::string*> long_symbols;
  for (const auto& symbol : symbols) {
    auto& name = names.emplace_back(without_static_prefix(symbol));
    if (!name.starts_with("_Z")) continue;
    if (name.size() > longest_harmless_symbol) {
      long_symbols.push_back(&name);
    } else {
      name = demangle_without_limits(name);
    }
  }
  constexpr std::size_t worth_a_core = 2000;
  const auto shares = std::min(usable_cores(), (long_symbols.size() + worth_a_core - 1) / worth_a_core);
  parallel_for(shares, [&](std::size_t share) {
    std::vector<std::string*> own;
    for (auto index = share; index < long_symbols.size(); index += shares) own.push_back(long_symbols[index]);
    if (failures_left > 0 && !demangle_within_limits(own)) --failures_left;
  });
  return names;
}

void prefetch_demangled(const std::vector<std::string>& symbols) {
  auto names = demangle_all(symbols);
  auto& [lock, known] = known_names();
  const std::scoped_lock guard(lock);
  for (std::size_t index = 0; index < symbols.size(); ++index) {
    // One that is still mangled may only have shared its batch with a name past the limits.
    if (!names[index].starts_with("_Z")) known.emplace(symbols[index], std::move(names[index]));
  }
}

std::string demangle(std::string_view symbol) {
  auto& [lock, known] = known_names();
  const std::scoped_lock guard(lock);
  auto entry = known.find(symbol);
  if (entry == known.end()) entry = known.emplace(symbol, demangle_all({std::string(symbol)}).front()).first;
  return entry->second;
}

std::string short_kernel_name(std::string_view symbol) {
  std::string name = demangle(symbol);
  if (name.starts_with("void ")) name.erase(0, 5);
  if (!name.ends_with(')')) return name;
  int depth = 0;
  for (std::size_t i = name.size(); i-- > 0;) {
    if (name[i] == ')') ++depth;
    if (name[i] == '(' && --depth == 0) return name.substr(0, i);
  }
  return name;
}

}  // namespace cuda_portable
