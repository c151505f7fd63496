#include "shipped/release_search.hpp"

#include <set>

#include "catch.hpp"

namespace cuda_portable {

TEST_CASE("the newest release that runs is found in a handful of trials") {
  constexpr std::size_t count = 40;
  for (std::size_t newest = 0; newest <= count; ++newest) {
    for (std::size_t running = 0; newest + running <= count; ++running) {
      std::set<std::size_t> tried;
      const auto found = search_releases(count, [&](std::size_t place) {
        REQUIRE(tried.insert(place).second);
        return place < newest ? Trial::too_new : place < newest + running ? Trial::runs : Trial::too_old;
      });
      REQUIRE(found == (running == 0 ? std::nullopt : std::optional(newest)));
      REQUIRE(tried.size() <= (newest == 0 ? 2 : 9));
    }
  }
}

}  // namespace cuda_portable
