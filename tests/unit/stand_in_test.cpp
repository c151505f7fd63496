#include "catch.hpp"
#include "stand_in/code_choice.hpp"
#include "stand_in/product_size.hpp"
#include "stand_in/ptx_rewriting.hpp"
#include "synthetic.hpp"

namespace cuda_portable {
namespace {

/// "refused", or the fidelity and then the images of each part that an H100 is given.
std::string chosen_as(const std::string& gpu, const std::vector<std::string>& units) {
  std::vector<std::string> parts;
  for (const auto& images : units) parts.push_back(synthetic::container({.images = images}));
  const auto code = read_given_code(parts);
  const auto choice = choose_code(*code, Machine::of(parse_gpu(gpu)), Machine::of(parse_gpu("H100@580")));
  constexpr std::array names{"rehearsed", "older PTX", "real image", "unrunnable", "refused"};
  std::string text = names.at(static_cast<std::size_t>(choice.fidelity));
  if (choice.error != 0) text += " " + std::to_string(choice.error);
  for (const auto& part : choice.parts)
    text += "; " + read_container(Region::of(part), 0, ContainerRole::unit).image_list();
  return text;
}

TEST_CASE("the real GPU gets the PTX of the pretended GPU's code, or else its own image") {
  CHECK(chosen_as("T4", {"sm_75 compute_75 sm_90 compute_90"}) == "rehearsed; compute_75");
  CHECK(chosen_as("L4", {"compute_75 compute_80 sm_90"}) == "rehearsed; compute_80");
  CHECK(chosen_as("L4", {"compute_75 sm_89 sm_90"}) == "older PTX; compute_75");
  CHECK(chosen_as("T4", {"sm_75 sm_90 compute_90"}) == "real image");
  CHECK(chosen_as("H200", {"sm_90a compute_75"}) == "rehearsed");
  CHECK(chosen_as("T4", {"sm_75"}) == "unrunnable");
  CHECK(chosen_as("RTX5090", {"sm_90 sm_120 compute_120"}) == "rehearsed; compute_90a");
}

TEST_CASE("code that the pretended GPU or its driver would not load is refused") {
  CHECK(chosen_as("V100", {"sm_75 sm_90 compute_90"}) == "refused 209");
  CHECK(chosen_as("T4@535", {"compute_75"}) == "refused 222");
  CHECK(chosen_as("T4@580", {"compute_75"}) == "rehearsed; compute_75");
}

TEST_CASE("separable code is linked again from the pretended GPU's PTX") {
  CHECK(chosen_as("T4", {"sm_75 sm_90", "sm_75 compute_75 sm_90 compute_90"}) == "rehearsed; no image; compute_75");
  CHECK(chosen_as("T4", {"sm_75 sm_90", "sm_75 sm_90"}) == "real image");
}

TEST_CASE("only instructions that the real GPU lacks are rewritten") {
  const std::string start = ".version 8.8\n.target sm_120a, debug\n";
  CHECK(retarget_ptx(start + "max.f32 a, b, c; // mul.f32x2 a, b, c;", 89) ==
        ".version 8.8\n.target sm_89, debug\nmax.f32 a, b, c; // mul.f32x2 a, b, c;");
  CHECK(retarget_ptx(start + "@!p min.f32 d, a, b, c;", 90)
            .ends_with("{ .reg .f32 %first_; min.f32 %first_, a, b; @!p min.f32 d, %first_, c; }"));
  const auto packed = start + "mul.rz.f32x2 d, a, b;";
  CHECK(retarget_ptx(packed, 90)
            .ends_with("mul.rz.f32 %low_0, %low_1, %low_2; mul.rz.f32 %high_0, %high_1, %high_2;  mov.b64 d, {%low_0, "
                       "%high_0}; }"));
  CHECK(retarget_ptx(packed, 100).ends_with("\nmul.rz.f32x2 d, a, b;"));
}

TEST_CASE("hardware that is not there is named") {
  CHECK(find_foreign_instruction("ret;\n tcgen05.alloc.sync [a], 32;", 90) == "tcgen05");
  CHECK(!find_foreign_instruction("ret;\n tcgen05.alloc.sync [a], 32;", 103));
  CHECK(!find_foreign_instruction(".file 1 \"tcgen05.py\"\n// tcgen05.alloc", 90));
}

TEST_CASE("a part of a board never has the whole board's size") {
  const auto size = [](const char* name) {
    const auto found = size_of_product(parse_gpu(name));
    return fmt::format("{} {}", found.multiprocessors, found.memory >> 30U);
  };
  CHECK(size("A100") == "108 40");
  CHECK(size("A100-SXM4-80GB") == "108 80");
  CHECK(size("A100 80GB MIG 1g.10gb") == "0 10");
  CHECK(size("A100-4C") == "0 4");
  CHECK(size("RTX 4090") == "128 24");
  CHECK(size("RTX 4090 Laptop GPU") == "0 0");
  CHECK(size("8.0") == "0 0");
  CHECK(parse_memory("1.5GiB") == parse_memory("1536MiB"));
  CHECK_THROWS(parse_memory("0GiB"));
}

}  // namespace
}  // namespace cuda_portable
