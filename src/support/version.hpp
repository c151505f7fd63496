#pragma once

#include <array>
#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace cuda_portable {

/// A driver, toolkit or PTX version of one to three numeric fields. It keeps its spelling: 580.65.06.
class Version {
 public:
  Version() = default;
  Version(int major, int minor);
  static std::optional<Version> parse(std::string_view text);

  [[nodiscard]] int major_number() const { return fields_[0]; }
  [[nodiscard]] int minor_number() const { return fields_[1]; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] Version branch() const;
  /// Compares by branch alone when this version is a bare branch such as 580.
  [[nodiscard]] bool reaches(const Version& floor) const;

  bool operator==(const Version& other) const { return fields_ == other.fields_; }
  std::strong_ordering operator<=>(const Version& other) const { return fields_ <=> other.fields_; }

 private:
  std::array<int, 3> fields_{};
  bool is_bare_branch_ = false;
  std::string text_;
};

}  // namespace cuda_portable
