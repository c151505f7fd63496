#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compat/gpu.hpp"
#include "inputs/dependencies.hpp"
#include "support/arch.hpp"

namespace cuda_portable {

/// Whose code a container is, which decides what is asked of it.
enum class Owner {
  target,    ///< The target's own sources: exactly the planned images
  scoped,    ///< Built for named architectures only; host code chooses when to use it
  library,   ///< Another target of the project: must serve the GPUs and carry PTX
  imported,  ///< Somebody else's: must serve the GPUs
  vendor,    ///< NVIDIA's: not judged
};

struct PlannedGpu {
  Gpu gpu;
  bool expects_cubin = true;
};

/// Objects or a library that device code in the binary may have come from.
struct PlanPart {
  std::string name;
  Owner owner = Owner::target;
  bool is_shared = false;  ///< A file of its own, loaded beside the binary
  std::vector<std::string> files;
  std::set<ImageName> images;         ///< What a scoped part was planned to hold
  std::set<ImageName> scoped_images;  ///< What the scoped sources of a library hold
  std::vector<std::string> ignore;    ///< What a library's own check exempts
  int minimum = 0;                    ///< The capability under which its code is not used
  bool is_checked_alike = false;      ///< Its own check held it to the same GPUs and drivers
  bool is_settled = false;            ///< And it is not judged again
};

struct RecordedOrigin {
  std::size_t part = 0;
  std::string label;
};

/// What CMake, or `build`, decided for one target. docs/formats.md describes the file.
struct Plan {
  std::string target;
  std::string binary;              ///< Empty for a target that compiles to PTX, cubins or fatbins
  std::vector<std::string> files;  ///< Device code that it loads at run time
  LoadingSystem system;
  std::vector<PlannedGpu> gpus;
  std::set<ImageName> images;
  std::set<ImageName> tolerated_images;
  std::vector<PlanPart> parts;
  /// By container digest. Installed tests have these in place of the objects.
  std::optional<std::map<std::string, RecordedOrigin>> origins;
  std::vector<std::string> ignore;
  std::optional<std::uint64_t> max_size;
  bool is_planned = true;   ///< False where the project's own flags decide the images
  bool is_adopted = false;  ///< Checked for somebody who does not edit the project
  bool is_wrapped = false;  ///< By `cuda-portable build`: each part has its own images, and there is no CMake to edit
  bool requires_general_code = false;
  bool links_vendor_code = false;
  bool may_lack_kernels = false;
  bool require_jit = false;
  bool warn_only = false;
  bool hollow_is_error = false;
  std::string ptxas;

  /// A check that a target got by default does not repeat, or overrule, what the checks of its libraries have said.
  void rely_on_library_checks();
  [[nodiscard]] std::vector<Gpu> declared_gpus() const;
  [[nodiscard]] bool promises_cubin(int sm) const;
  /// How the reader can accept a finding that IGNORE `pattern` exempts, as the end of a fix.
  [[nodiscard]] std::string way_to_accept(std::string_view pattern) const;
};

/// Relative paths in the file count from its folder.
Plan read_plan(const std::string& path);
/// Throws CannotTest if the target has not been built.
void require_built(const Plan& plan);
/// The plan's text with origins recorded and paths cut to file names, to be installed beside the binaries.
std::string freeze_plan(const std::string& path, const Plan& plan,
                        const std::map<std::string, RecordedOrigin>& origins);

}  // namespace cuda_portable
