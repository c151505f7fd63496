#pragma once

#include "wrapped_build/journal.hpp"

namespace cuda_portable {

/// What the journal holds once the command has ended, with the checks of what no link took.
BuildOutcome conclude_build(const Journal& journal, const ProcessResult& command);

}  // namespace cuda_portable
