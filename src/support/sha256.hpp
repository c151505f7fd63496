// SHA-256, as FIPS 180-4 defines it. None of the libraries that the tool is built with offers it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace cuda_portable {

class Sha256 {
 public:
  Sha256();
  void add(std::string_view bytes);
  /// In lower-case hexadecimal.
  std::string finish() &&;

 private:
  void compress(std::string_view block);

  std::array<std::uint32_t, 8> state_{};
  std::string pending_;
  std::uint64_t length_ = 0;
};

std::string sha256(std::string_view bytes);

}  // namespace cuda_portable
