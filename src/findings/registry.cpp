#include "findings/registry.hpp"

#include <algorithm>

#include "findings/codes.hpp"
#include "support/error.hpp"

namespace cuda_portable {
namespace {

std::deque<Declaration>& declarations() {
  static std::deque<Declaration> all;
  return all;
}

}  // namespace

std::string_view name_of(Severity severity) {
  return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

Code declare(const Declaration& declaration) { return Code(declarations().emplace_back(declaration)); }

const std::deque<Declaration>& all_codes() { return declarations(); }

Code Code::of(Cause cause) {
  const auto found = std::find_if(all_codes().begin(), all_codes().end(),
                                  [&](const Declaration& each) { return each.cause == cause; });
  return cause == Cause::none ? Code() : Code(*found);
}

Code Code::named(std::string_view name) {
  const auto found =
      std::find_if(all_codes().begin(), all_codes().end(), [&](const Declaration& each) { return each.name == name; });
  if (found == all_codes().end())
    throw InputError("'{}' is not the code of a finding. `cuda-portable findings` lists them", name);
  return Code(*found);
}

}  // namespace cuda_portable
