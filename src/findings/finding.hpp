#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "findings/codes.hpp"

namespace cuda_portable {

/// What is wrong and for whom, where it came from, and the change that mends it. Programs go by the code and the
/// fields after the sentences; no code reads a sentence.
struct Finding {
  Code code;
  Severity severity = code->severity;
  std::string headline{};
  std::vector<std::string> details{};
  std::vector<std::string> fixes{};
  std::string gpu{};                   ///< As it was named
  std::string file{};                  ///< A path
  std::vector<std::string> kernels{};  ///< Symbols
  std::string gpu_words{};             ///< How the headline names the GPU, if others could be named beside it

  void add_fix(const std::string& fix);
};

bool has_errors(const std::vector<Finding>& findings);
/// For people: findings that differ only in their GPU become one that lists the GPUs.
std::vector<Finding> merge_gpus(const std::vector<Finding>& findings);
void append(std::vector<Finding>& findings, std::vector<Finding> more);

}  // namespace cuda_portable
