#pragma once

#include "findings/finding.hpp"
#include "planned/subject.hpp"

namespace cuda_portable {

struct RunRequest {
  std::vector<std::string> command;
  bool jit = false;
  std::vector<Gpu> other_gpus;  ///< Those to hold the launches against, beside the plan's
  std::optional<double> timeout_seconds;
  std::optional<std::uint64_t> memory;  ///< Of a pretended GPU, in place of its product's; 0 for the real one's
  bool keeps_output_apart = false;      ///< The program's output goes to standard error
};

/// Runs a program that uses the subject's code, passing its output on, and judges the run.
std::vector<Finding> test_run(const Subject& subject, const RunRequest& request);

/// The program's path, if it is an ELF file.
std::optional<std::string> find_elf_program(const std::string& name);

}  // namespace cuda_portable
