#include "assess/file_assessment.hpp"
#include "catch.hpp"
#include "synthetic.hpp"

namespace cuda_portable {
namespace {

using Catch::Matchers::ContainsSubstring;

std::vector<Finding> findings_on(const std::string& bytes, const char* gpus, const Policy& policy = {},
                                 const std::string& path = "dir/ops.o") {
  return assess_file({*synthetic::read(bytes, path)}, parse_gpu_list(gpus), policy).findings;
}

}  // namespace

TEST_CASE("a finding carries its code, GPU, file and kernels beside its sentences") {
  const auto findings = findings_on(synthetic::object_of_units({{"sm_80", {"_Z5solvePi"}}}), "A100,H100");
  REQUIRE(findings.size() == 1);
  const auto& finding = findings[0];
  CHECK(finding.code->name == "no-image");
  CHECK(finding.gpu == "H100");
  CHECK(finding.file == "dir/ops.o");
  CHECK(finding.kernels == KernelNames{"_Z5solvePi"});
  CHECK(finding.headline == "ops.o will not run on H100 (9.0): error 209, no kernel image is available.");
  CHECK(finding.details == KernelNames{"ops.o holds only sm_80 (1 kernel: solve)."});
  CHECK(finding.fixes == KernelNames{"build it with -gencode=arch=compute_90,code=sm_90"});
}

TEST_CASE("a fix is one that its reader can make") {
  const auto fix = [](const synthetic::Unit& unit, const char* gpu, const char* path) {
    return findings_on(synthetic::object_of_units({{"sm_75 sm_80", {"general"}}, unit}), gpu, {}, path)
        .at(0)
        .fixes.at(0);
  };
  const char* const installed = "venv/lib/python3.12/site-packages/ops.so";
  CHECK_THAT(fix({"sm_90a", {"wgmma"}}, "T4", "app"), ContainsSubstring("SOURCES") && !ContainsSubstring("sm_75"));
  CHECK_THAT(fix({"sm_80", {"other"}}, "T4", installed), ContainsSubstring("release") && !ContainsSubstring("gencode"));
  CHECK_THAT(fix({"sm_80", {"other"}}, "A100@550", installed),
             ContainsSubstring("update the driver") && !ContainsSubstring("build with"));
}

TEST_CASE("a hazard is told once for all its GPUs, and its code exempts it") {
  const auto bytes = synthetic::object_of_units({{"sm_80 sm_90"}}, synthetic::container({"sm_75", {"loaded"}}));
  const auto findings = findings_on(bytes, "A100,H100");
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].severity == Severity::warning);
  CHECK_THAT(findings[0].headline, ContainsSubstring("A100 (8.0), H100 (9.0)"));
  Policy exempting;
  exempting.ignored_warnings = {codes::embedded_code_unusable, codes::no_image};
  CHECK(findings_on(bytes, "A100,H100", exempting).empty());
  CHECK(has_errors(findings_on(bytes, "T4", exempting)));
}

TEST_CASE("cuda-compat on a GeForce is warned of even where the driver suffices") {
  const auto code = synthetic::read(synthetic::object_of_units({{"sm_86", {"k"}, {}, {12, 8}}}));
  auto gpus = parse_gpu_list("RTX3090@550.54.14,A40@550.54.14");
  for (auto& gpu : gpus) gpu.forward_compat = Version(12, 8);
  const auto findings = assess_file({*code}, gpus, {}).findings;
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].gpu == "RTX3090");
  CHECK_THAT(findings[0].headline, ContainsSubstring("804"));
}

}  // namespace cuda_portable
