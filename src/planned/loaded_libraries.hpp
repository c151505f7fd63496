// Remembers which shared libraries a checked binary loaded, so that the build can check it again when one is replaced.
#pragma once

#include <string>
#include <vector>

namespace cuda_portable {

/// Notes the state of `libraries` in a file beside the plan. The file changes only if they did.
void note_loaded_libraries(const std::string& plan_path, const std::vector<std::string>& libraries);

bool has_replaced_library(const std::string& plan_path);

/// The rule, in Make's syntax, that `target` depends on the notes of these plans and on every library in them.
std::string dependency_rule(const std::string& target, const std::vector<std::string>& plan_paths);

}  // namespace cuda_portable
