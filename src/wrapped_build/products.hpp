// Writes the plan file for what a build made, and has it checked as CMake's targets are.
#pragma once

#include "wrapped_build/journal.hpp"

namespace cuda_portable {

/// `inputs` are the files that went into `binary`. An object or an archive is its own input, and is not yet a program.
LinkNote check_product(const Journal& journal, const std::string& binary, const std::vector<std::string>& inputs,
                       bool is_program);
/// Warnings alone. The files are judged together, since a program may choose among them.
std::vector<Finding> check_lone_code(const Journal& journal, const std::vector<std::string>& files);

}  // namespace cuda_portable
