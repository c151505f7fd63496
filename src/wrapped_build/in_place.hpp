// The tool in the place of a program of the build. Each gives what that program would end with.
#pragma once

#include "wrapped_build/journal.hpp"

namespace cuda_portable {

ProcessResult act_as_nvcc(const Journal& journal, const std::string& program, const std::vector<std::string>& words);
ProcessResult act_as_linker(const Journal& journal, const std::string& program, const std::vector<std::string>& words);

/// Fails a step of the build. The reasons come with the report, since pip hides the output of a build.
ProcessResult stop_step(const std::string& file);

}  // namespace cuda_portable
