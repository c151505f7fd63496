#include <fmt/ranges.h>

#include "catch.hpp"
#include "planning/file_plan.hpp"
#include "planning/nvcc_call.hpp"
#include "planning/spelling.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

CudaCompiler compiler_13() {
  return CudaCompiler::of_answers("Cuda compilation tools, release 13.0, V13.0.88", "sm_75 sm_80 sm_86 sm_90 sm_120",
                                  "'sm_50','sm_90a','sm_101a','sm_120a','sm_120f'")
      .value();
}

NvccCall call_of(const std::string& text, const std::string& appended = "") {
  return NvccCall::read(split(text, " "), "", appended, [](const std::string& file) -> std::optional<std::string> {
    if (file == "loop") return "-optf loop";
    return file == "flags" ? std::optional("-arch \"sm_86\"\r\n-DTEXT=\"a b\"") : std::nullopt;
  });
}

std::string planned_for(const std::string& flags, const Scope& declared = {}) {
  const auto file = plan_file(make_plan({"T4,A100,H100", "", ""}, compiler_13()), call_of(flags).images(), declared);
  return fmt::format("{}|{}", fmt::join(image_texts(file.images), " "), file.mark());
}

}  // namespace

TEST_CASE("a file keeps its flags only if they are all suffixed") {
  CHECK(planned_for("-arch=native") == "sm_75 sm_80 sm_90 compute_90|");
  CHECK(planned_for("-arch=sm_90a") == "|for_90a");
  CHECK(planned_for("-arch=native -gencode=arch=compute_90a,code=sm_90a") == "sm_75 sm_80 sm_90a compute_90|");
  CHECK(planned_for("-arch=compute_90a -code=sm_90a") == "|for_90a");
  CHECK(planned_for("-arch=sm_90a -arch=sm_80") == "sm_75 sm_80 sm_90 compute_90|");
  CHECK(planned_for("-arch=sm_90a -gencode=arch=compute_80,code=compute_80") == "sm_75 sm_80 sm_90a compute_90|");
  CHECK(planned_for("-arch=sm_80 -gencode=arch=compute_120a,code=sm_120a") == "sm_75 sm_80 sm_90 compute_90|");
  CHECK(planned_for("-arch=sm_90a -gencode=arch=compute_101a,code=sm_101a") == "sm_90a|for_90a");
}

TEST_CASE("a declared scope decides a file's images") {
  CHECK(planned_for("-arch=sm_90a", {{}, 80}) == "sm_80 sm_90a compute_90|from_80");
  CHECK(planned_for("", {{}, 86}) == "sm_90 compute_86 compute_90|from_86");
  CHECK(planned_for("", {{}, 100}) == "compute_120|from_100");
  CHECK(planned_for("-arch=sm_80", {images_named_in("sm_90a sm_120a")}) == "sm_90a|for_90a");
  CHECK_THROWS_AS(planned_for("", {images_named_in("sm_101a")}), PlanRefusal);
  CHECK_THROWS_AS(planned_for("", {{}, 130}), PlanRefusal);
}

TEST_CASE("a call's flags are read wherever they are") {
  const auto call = call_of("--options-file flags -c k.cu -odir out", "-gencode arch=compute_70,code=sm_70");
  CHECK(call.architecture_flags() == std::vector<std::string>{"-arch=sm_86", "-gencode=arch=compute_70,code=sm_70"});
  CHECK(call.arguments.at(1).words == std::vector<std::string>{"-DTEXT=\"a b\""});
  CHECK(call.output() == NvccOutput::object);
  CHECK(call_of("-optf missing k.cu").has({"-optf"}));
  CHECK(call_of("-optf loop k.cu").has({"-optf"}));
  CHECK(call_of("-M k.cu").output() == NvccOutput::nothing);
  CHECK(call_of("-MD -Xcompiler -E k.cu").output() == NvccOutput::linked);
  CHECK(call_of("-x cu k.cpp -o k.cu").cuda_sources() == std::vector<std::string>{"k.cpp"});
}

TEST_CASE("a plan is refused for what the toolkit cannot build") {
  using Catch::Matchers::ContainsSubstring;
  const auto plan = [](const char* gpus) { return make_plan({gpus, "", ""}, compiler_13()); };
  CHECK_THROWS_WITH(plan("V100"), ContainsSubstring("too old") && ContainsSubstring("12.9"));
  CHECK_THROWS_WITH(plan("80a"), ContainsSubstring("does not build 80a"));
  CHECK_THROWS_WITH(plan("14.0"), ContainsSubstring("unknown GPU"));
  CHECK_THROWS_AS(plan("native"), PlanRefusal);
  CHECK(image_texts(plan("L4").images) == std::vector<std::string>{"sm_86", "compute_86"});
}

}  // namespace cuda_portable
