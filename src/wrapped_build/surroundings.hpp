// What the folder of a call, and the names of its files, say about the build system that makes it.
#pragma once

#include <string>
#include <vector>

namespace cuda_portable {

/// A build system is trying its compiler out, and must get the truth about the flags that it gave.
bool is_compiler_probe(const std::vector<std::string>& files);
/// The current folder is in a CMake build tree that has a plan of its own.
bool is_planned_by_cmake();

}  // namespace cuda_portable
