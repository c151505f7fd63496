#include "shipped/release_search.hpp"

#include <algorithm>
#include <map>

namespace cuda_portable {

std::optional<std::size_t> search_releases(std::size_t count, const std::function<Trial(std::size_t)>& try_release) {
  std::map<std::size_t, Trial> trials;
  const auto trial = [&](std::size_t place) {
    return trials.contains(place) ? trials.at(place) : trials[place] = try_release(place);
  };
  // The answer is usually recent, so the steps grow until one goes too far, and then halve.
  std::size_t first = 0;
  std::size_t end = count;
  for (std::size_t step = 1; first < end; step = std::min(step * 3, count)) {
    const auto place = std::min(first + step - 1, first + (end - first) / 2);
    if (trial(place) == Trial::too_new) {
      first = place + 1;
    } else {
      end = place;
    }
  }
  // One release may have been built badly.
  for (auto place = first; place < std::min(first + 2, count); ++place) {
    if (trial(place) == Trial::runs) return place;
  }
  const auto runs =
      std::find_if(trials.begin(), trials.end(), [](const auto& each) { return each.second == Trial::runs; });
  return runs == trials.end() ? std::nullopt : std::optional(runs->first);
}

}  // namespace cuda_portable
