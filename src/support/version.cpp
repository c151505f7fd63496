#include "support/version.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace cuda_portable {

Version::Version(int major, int minor) : fields_{major, minor, 0}, text_(fmt::format("{}.{}", major, minor)) {}

std::optional<Version> Version::parse(std::string_view text) {
  Version version;
  version.text_ = text;
  for (std::size_t index = 0; index < version.fields_.size(); ++index) {
    const auto dot = text.find('.');
    const auto field = parse_digits(text.substr(0, dot));
    if (!field) return std::nullopt;
    version.fields_.at(index) = *field;
    if (dot == std::string_view::npos) {
      version.is_bare_branch_ = index == 0;
      return version;
    }
    text.remove_prefix(dot + 1);
  }
  return std::nullopt;
}

Version Version::branch() const { return parse(std::to_string(major_number())).value_or(Version()); }

bool Version::reaches(const Version& floor) const {
  return is_bare_branch_ ? major_number() >= floor.major_number() : *this >= floor;
}

}  // namespace cuda_portable
