#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "compat/cause.hpp"

namespace cuda_portable {

enum class Severity : std::uint8_t { note, warning, error };
std::string_view name_of(Severity severity);

/// The sections of the page of findings.
enum class Topic : std::uint8_t { stops, doubt, hazard, policy, package, release, gpu_test, machine };

struct Declaration {
  std::string_view name;
  Severity severity;  ///< Unless a policy or the circumstances say otherwise
  Topic topic;
  std::string_view explanation;  ///< Markdown
  std::string_view cuda_error{};
  Cause cause = Cause::none;
};

/// A kind of finding. findings/codes.hpp has them all.
class Code {
 public:
  Code() = default;
  explicit Code(const Declaration& declaration) : declaration_(&declaration) {}
  static Code of(Cause cause);
  /// Throws InputError for a name that is no code.
  static Code named(std::string_view name);

  const Declaration* operator->() const { return declaration_; }
  auto operator<=>(const Code&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads this

 private:
  static constexpr Declaration nothing{"", Severity::error, Topic::stops, ""};
  const Declaration* declaration_ = &nothing;
};

Code declare(const Declaration& declaration);
const std::deque<Declaration>& all_codes();

}  // namespace cuda_portable
