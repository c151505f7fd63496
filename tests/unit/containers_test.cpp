#include <map>

#include "catch.hpp"
#include "compat/container_rules.hpp"
#include "compat/driver_functions.hpp"
#include "inputs/links.hpp"
#include "support/sha256.hpp"

namespace cuda_portable {

TEST_CASE("SHA-256 gives the standard's own examples") {
  CHECK(sha256("") == "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  CHECK(sha256("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq") ==
        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
  Sha256 in_pieces;
  for (int piece = 0; piece < 1000; ++piece) in_pieces.add(std::string(1000, 'a'));
  const auto digest = std::move(in_pieces).finish();
  CHECK(digest == "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

TEST_CASE("an image's requirements are alternatives of conditions") {
  const auto starts = [](const std::vector<std::string>& environment, const char* gpu) {
    const auto unmet = find_unmet_requirement(find_container_requirements(environment), parse_gpu(gpu));
    return unmet ? unmet->answer : Answer::yes;
  };
  const std::string usual = "NVIDIA_REQUIRE_CUDA=cuda>=12.9 brand=tesla,driver>=535,driver<536";
  CHECK(starts({usual}, "RTX4090@575.51.03") == Answer::yes);
  CHECK(starts({usual}, "RTX4090@535") == Answer::no);
  CHECK(starts({usual}, "A100@535.104.05") == Answer::yes);
  CHECK(starts({usual}, "A100@550") == Answer::no);
  CHECK(starts({usual}, "8.0@535") == Answer::unknown);
  CHECK(starts({usual}, "RTX4090") == Answer::yes);
  CHECK(starts({usual, "NVIDIA_DISABLE_REQUIRE=true"}, "A100@550") == Answer::yes);
  CHECK(starts({"CUDA_VERSION=12.4.1"}, "A100@535") == Answer::no);
  CHECK(starts({"NVIDIA_REQUIRE_ARCH=arch>=8.0"}, "T4") == Answer::no);
  CHECK(starts({"NVIDIA_REQUIRE_JETPACK=csv-mounts=all"}, "T4") == Answer::yes);
  CHECK(oldest_admitted_driver({usual}, parse_gpu("RTX4090")) == Version(575, 0));
}

TEST_CASE("a link stays inside its root") {
  CHECK(link_destination("root", "root/usr/lib/a.so", "../../../../etc/b") == "root/etc/b");
  CHECK(link_destination("a.tar!", "a.tar!/usr/lib/a.so", "/opt/b") == "a.tar!/opt/b");
  const std::map<std::string, std::string> links{
      {"r/lib", "r/usr/lib"}, {"r/usr/lib/a", "r/b"}, {"r/loop", "r/loop/x"}};
  const auto destination_of = [&](const std::string& path) {
    return links.contains(path) ? std::optional(links.at(path)) : std::nullopt;
  };
  CHECK(follow_links("r/lib/a", destination_of) == "r/b");
  CHECK_FALSE(follow_links("r/loop", destination_of));
}

TEST_CASE("a driver function is as old as the first driver that exports it") {
  CHECK(date_function("cuMemBatchDecompressAsync").value().cuda == Version(12, 8));
  CHECK(date_function("cuLaunchHostFunc_v2_ptsz").value().cuda == Version(13, 2));
}

}  // namespace cuda_portable
