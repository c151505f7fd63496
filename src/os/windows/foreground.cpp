#include "os/foreground.hpp"

#include "os/exec.hpp"
#include "support/error.hpp"

namespace cuda_portable {

/// The console gives Ctrl-C to the child too.
ProcessResult run_in_foreground(const ProcessRequest& request) { return run_process(request); }

void end_by(int /*signal*/) { end_by_signal(); }

std::string name_for_preloading(const fs::path& /*library*/) { throw CannotTest("Windows cannot preload a library"); }

}  // namespace cuda_portable
