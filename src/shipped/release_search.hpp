#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cuda_portable {

/// What `supports --find` learnt.
struct Search {
  std::string found;                                          ///< "name==version", or nothing
  std::vector<std::string> requirements;                      ///< Those of its that have GPU code, pinned
  std::vector<std::pair<std::string, std::string>> rejected;  ///< Each release that was tried, and why it does not run
};

/// Which way a release's failure points.
enum class Trial {
  runs,
  too_new,  ///< It dropped a GPU, or needs a newer driver
  too_old,  ///< It has nothing for a newer GPU, or cannot be had
};

/// The place of the newest of `count` releases that runs, where 0 is the newest. Packages drop old GPUs and drivers,
/// and gain new GPUs, so most releases need no trial.
std::optional<std::size_t> search_releases(std::size_t count, const std::function<Trial(std::size_t)>& try_release);

}  // namespace cuda_portable
