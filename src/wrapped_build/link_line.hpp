#pragma once

#include <string>
#include <vector>

namespace cuda_portable {

/// What a call of ld reads and writes.
struct LinkLine {
  std::string output = "a.out";
  std::vector<std::string> inputs{};  ///< The files that exist, with each -l looked up
  bool is_shared = false;
  bool is_partial = false;  ///< It makes another object

  static LinkLine read(const std::vector<std::string>& words);
};

}  // namespace cuda_portable
