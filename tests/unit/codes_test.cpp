// Each cause that needs no compiler reaches the reader under its code.
#include "assess/file_assessment.hpp"
#include "catch.hpp"
#include "synthetic.hpp"

namespace cuda_portable {
namespace {

struct Assessed {
  std::vector<Finding> findings;

  Assessed(const std::string& bytes, const char* gpus, const Policy& policy = {})
      : findings(assess_file({*synthetic::read(bytes)}, parse_gpu_list(gpus), policy).findings) {}

  [[nodiscard]] bool raises(std::string_view code) const {
    for (const auto& finding : findings) UNSCOPED_INFO(finding.code->name);
    return std::any_of(findings.begin(), findings.end(), [&](const Finding& each) { return each.code->name == code; });
  }
};

std::string built(const char* images, Version toolkit = {12, 9}) {
  return synthetic::object_of_units({{images, {"k"}, {}, std::move(toolkit)}});
}

}  // namespace

TEST_CASE("the codes of drivers that do not suit") {
  using synthetic::object_of_units;
  CHECK(Assessed(built("compute_80"), "A100@550").raises("ptx-too-new"));
  CHECK(Assessed(built("sm_100"), "B200@535").raises("before-first-driver"));
  CHECK(Assessed(built("sm_70"), "V100@590").raises("past-last-driver"));
  CHECK(Assessed(built("sm_80", {12, 0}), "A100@525.60.11").raises("driver-build-unconfirmed"));
  CHECK(Assessed(built("sm_80", {14, 0}), "A100@580").raises("toolkit-unknown"));
  CHECK(Assessed(built("compute_80"), "A100", {.jit = JitMode::off}).raises("jit-off"));
  CHECK(Assessed(object_of_units({{"sm_80", {"k"}, {}, {12, 9}, true}}), "A100@535").raises("compression-too-new"));
  CHECK(Assessed(object_of_units({{"sm_80", {"k"}, {}, {12, 4}, false, 4097}}), "A100@525.85.12")
            .raises("parameters-too-large"));
  CHECK(Assessed(object_of_units({{"sm_80", {"k"}, {}, {12, 8}}}, "", {{"nvrtcGetPTX"}}), "A100@550")
            .raises("nvrtc-ptx-too-new"));
  const auto old_beside_new = synthetic::container_of_entries(synthetic::entries({"compute_80", {"k"}, {}, {12, 9}}) +
                                                              synthetic::entries({"compute_75", {"k"}, {}, {12, 0}}));
  CHECK(Assessed(old_beside_new, "A100@550").raises("fallback-unconfirmed"));
}

TEST_CASE("the codes of code that does not suit") {
  using synthetic::container;
  using synthetic::object_of_units;
  CHECK(Assessed(container({"sm_80"}), "Orin").raises("driver-not-given"));
  CHECK(Assessed(container({"sm_86"}), "8.8").raises("image-rule-unconfirmed"));
  CHECK(
      Assessed(object_of_units({{"sm_90a", {"wgmma"}, {"__cuda_portable_for_90a"}}}), "T4").raises("only-scoped-code"));
  CHECK(Assessed(object_of_units({{"sm_80", {"a"}}, {"sm_90a", {"b"}}}), "").raises("no-known-gpu"));
  const char* reduce = "_Z6reduceIiEvPT_";
  CHECK(Assessed(object_of_units({{"sm_80", {reduce}}, {"sm_90", {reduce}}}), "H100").raises("kernel-built-twice"));
  CHECK(Assessed(object_of_units({{"sm_90"}}, container({"sm_86"})), "H100").raises("embedded-code-unusable"));
}

}  // namespace cuda_portable
