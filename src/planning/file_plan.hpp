// What becomes of one file's flags when a build is taken over.
#pragma once

#include "planning/planner.hpp"
#include "predict/scope.hpp"

namespace cuda_portable {

struct FilePlan {
  Images images{};  ///< Empty where the file keeps its own flags
  Scope scope{};

  /// What follows `__cuda_portable_` in the name of the mark: for_90a, from_80. Empty for general code.
  [[nodiscard]] std::string mark() const;
};

/// `own` are the images that the project's flags ask for, and `declared` is what pyproject.toml says of the file.
FilePlan plan_file(const BuildPlan& plan, const Images& own, const Scope& declared);

/// For a file that needs its suffix wherever the capability has one: `images` with the PTX of the newest older
/// capability in place of the plain PTX beside each suffixed cubin. Unchanged if there is no older one.
Images with_older_ptx(const Images& images);

}  // namespace cuda_portable
