// CMake and the tool make the same plans, and read nvcc's flags alike.
#include <fmt/ranges.h>

#include <random>

#include "catch.hpp"
#include "os/process.hpp"
#include "os/scratch.hpp"
#include "planning/nvcc_call.hpp"
#include "planning/spelling.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

class Comparison {
 public:
  std::string any_of(std::string_view choices, std::size_t most, const char* separator) {
    const auto all = split(choices, "/");
    std::vector<std::string> chosen(1 + random_() % most);
    for (auto& each : chosen) each = all[random_() % all.size()];
    std::erase(chosen, "-");
    return fmt::format("{}", fmt::join(chosen, separator));
  }

  void tell(const std::string& line) { script_ += line + "\n"; }

  void ask(const std::string& line, const std::vector<std::vector<std::string>>& sets) {
    tell(line);
    std::vector<std::string> cells;
    for (const auto& items : sets)
      cells.push_back(fmt::format("{}", fmt::join(std::set(items.begin(), items.end()), " ")));
    expected_.emplace_back(line, fmt::format("={}", fmt::join(cells, "|")));
  }

  void check() const {
    const Scratch scratch;
    const auto file = scratch.path() / "cases";
    write_file_atomically(file, script_);
    const auto [result, text] =
        run_captured({"cmake", "-DCASES=" + file.string(), "-P", TEST_DATA "/../cmake/plan_cases.cmake"},
                     scratch.path() / "answers");
    INFO(text.substr(text.size() - std::min<std::size_t>(text.size(), 600)));
    REQUIRE(result.succeeded());
    auto answers = split(text, "\n");
    std::erase_if(answers, [](const std::string& line) { return line[0] != '='; });
    REQUIRE(answers.size() == expected_.size());
    for (std::size_t index = 0; index < answers.size(); ++index) {
      INFO(expected_[index].first);
      CHECK(answers[index] == expected_[index].second);
    }
  }

 private:
  std::mt19937_64 random_{22};
  std::string script_;
  std::vector<std::pair<std::string, std::string>> expected_;
};

struct ComparedToolkit {
  const char* version;
  const char* builds;
  const char* gpus;
};

}  // namespace

TEST_CASE("CMake and the tool make the same plans", "[differential]") {
  Comparison comparison;
  for (const auto& toolkit :
       {ComparedToolkit{"12.4", "50 52 53 60 61 62 70 72 75 80 86 87 89 90 90a", "P100/V100/Xavier/5.2/Volta Turing"},
        ComparedToolkit{"12.9", "70 75 80 86 87 89 90 90a 100 100a 100f 101 103 103a 103f 120 120a 120f 121",
                        "V100/Thor/B200/100f/10.7/RTX5090/120a"},
        ComparedToolkit{"13.0", "75 80 86 87 88 89 90 90a 100 100a 100f 103 103a 103f 110 120 120a 120f 121",
                        "10.1/8.8/B200/B300/100f/10.7/RTX5090/12.1/Hopper Blackwell"}}) {
    comparison.tell(fmt::format("toolkit|{}|{}", toolkit.version, toolkit.builds));
    CudaCompiler compiler{*Version::parse(toolkit.version), {}};
    for (const auto& name : split(toolkit.builds, " ")) compiler.cubins.insert(*ImageName::parse("sm_" + name));
    const auto gpus = fmt::format(
        "T4/A100/L4/H100/Orin/8.6+PTX/A40+PTX/80-real/89-virtual/compute_80/sm_90a/Ampere/8.0 9.0+PTX/all-major/{}",
        toolkit.gpus);
    for (int round = 0; round < 50; ++round) {
      const PlanRequest request{comparison.any_of(gpus, 3, ","), "", comparison.any_of("-/-/-/-/ALL/75/8.6", 2, ",")};
      const auto own = comparison.any_of("sm_80/sm_90a/compute_90a/sm_100a/sm_100f/sm_120f/sm_120a/sm_101a", 3, " ");
      const int minimum = std::stoi(comparison.any_of("75/80/86/89/90/100", 1, ""));
      const auto plan = make_plan(request, compiler);
      const auto own_images = images_named_in(own);
      comparison.ask(fmt::format("plan|{}|{}|{}|{}", request.gpus, request.ptx, own, minimum),
                     {image_texts(plan.images), split(spell_plan(plan, "cudaarchs").text, ";"),
                      image_texts(images_from_minimum(compiler, plan.images, minimum)),
                      image_texts(images_with_suffixes(plan, {own_images.begin(), own_images.end()}))});
    }
  }
  comparison.check();
}

TEST_CASE("CMake and the tool find the same architectures among flags", "[differential]") {
  Comparison comparison;
  for (int round = 0; round < 150; ++round) {
    const auto text = comparison.any_of(
        "-arch sm_80/-arch=sm_90a/--gpu-architecture=compute_75/-arch=native/-arch all-major/-code sm_86,sm_89/"
        "--gpu-code=sm_80/-gencode arch=compute_80,code=sm_86/-gencode=arch=compute_90,code=[sm_90,compute_90]/"
        "--generate-code code=lto_100f,arch=compute_100f/-Xptxas -arch=sm_70/-Xcompiler -arch/-I -arch=sm_60/"
        "--compiler-options -code/-D -gencode/-Iresearch/-DARCH=sm_52/-O3/-o sm_53/k.cu/-march=native",
        5, " ");
    const auto call = NvccCall::read(split(text, " "), "", "", {});
    Images images;
    for (const auto& argument : call.arguments) images.merge(argument.images());
    comparison.ask("flags|" + text, {call.architecture_flags(), image_texts(images)});
  }
  comparison.check();
}

}  // namespace cuda_portable
