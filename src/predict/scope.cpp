#include "predict/scope.hpp"

#include <algorithm>

#include "compat/selection.hpp"
#include "support/text.hpp"

namespace cuda_portable {

std::optional<Scope> Scope::of_symbol(std::string_view symbol) {
  // Compilers put their own marks of a static name in front.
  constexpr std::string_view stem = "__cuda_portable_";
  const auto start = symbol.rfind(stem);
  if (start == std::string_view::npos) return std::nullopt;
  symbol.remove_prefix(start + stem.size());
  const auto words = split(symbol.substr(0, symbol.find_first_of(".$")), "_");
  if (words.size() < 2) return std::nullopt;
  Scope scope;
  if (words[0] == "from") scope.minimum = parse_digits(words[1]).value_or(0);
  for (std::size_t index = 1; index < words.size() && words[0] == "for"; ++index) {
    if (const auto name = ImageName::parse("sm_" + words[index])) scope.architectures.push_back(*name);
  }
  if (scope.minimum == 0 && scope.architectures.empty()) return std::nullopt;
  return scope;
}

bool Scope::covers(int sm) const {
  if (architectures.empty()) return sm >= minimum;
  return std::any_of(architectures.begin(), architectures.end(),
                     [&](const ImageName& name) { return runs_on(name, sm) == Answer::yes; });
}

const Image* image_with_scope_mark(const Container& container) {
  // A device link gathers the marks of its inputs, which are judged in its place.
  return container.role == ContainerRole::linked ? nullptr : container.smallest_image();
}

std::optional<Scope> find_scope(const DeviceCode& code, const Container& container) {
  const auto* image = image_with_scope_mark(container);
  if (image == nullptr) return std::nullopt;
  for (const auto& variable : code.symbols(*image).variables) {
    if (auto scope = Scope::of_symbol(variable.symbol)) return scope;
  }
  return std::nullopt;
}

}  // namespace cuda_portable
