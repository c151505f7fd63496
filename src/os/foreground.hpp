// For running somebody's whole build.
#pragma once

#include "os/files.hpp"
#include "os/process.hpp"

namespace cuda_portable {

/// As run_process, but Ctrl-C and its like go to the child, which has time to tidy up. The result then has that signal.
ProcessResult run_in_foreground(const ProcessRequest& request);
/// Ends this process by the signal that ended its child, as a shell or Make expects.
[[noreturn]] void end_by(int signal);
/// A name of `library` that LD_PRELOAD can hold, which splits at spaces and colons. It lasts as long as this process.
std::string name_for_preloading(const fs::path& library);

}  // namespace cuda_portable
