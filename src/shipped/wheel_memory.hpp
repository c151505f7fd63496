// Remembers what was learnt of wheels, in the user's cache folder.
#pragma once

#include "shipped/software.hpp"

namespace cuda_portable {

/// Stands for a wheel on disk. That of a large one is the hash of its directory, size and date, since hashing all of it
/// would take longer than reading it.
std::string key_of_wheel(const fs::path& wheel);

/// With `label` as the wheel's own. Nothing if the entry is absent, damaged, another version's or too narrow.
std::optional<std::vector<PackageContents>> recall_wheel(const std::string& key, const std::string& label,
                                                         const SketchScope& scope);
/// A cache that cannot be written is no error.
void remember_wheel(const std::string& key, const std::string& label, const SketchScope& scope,
                    std::vector<PackageContents> contents);

}  // namespace cuda_portable
