#include "predict/prediction.hpp"

#include <fmt/format.h>

#include <random>

#include "assess/file_assessment.hpp"
#include "catch.hpp"
#include "compat/libraries.hpp"
#include "shipped/inventory.hpp"
#include "synthetic.hpp"

namespace cuda_portable {
namespace {

using synthetic::object_of_units;
using synthetic::Unit;

/// "cubin", "fail driver-too-old", "cubin +kernel-missing": the verdict, the causes that count, and the hazards.
std::string outlook(const std::string& bytes, const char* gpu, const std::string& path = "file.o") {
  const auto code = synthetic::read(bytes, path);
  const auto prediction = predict(*code, Machine::of(parse_gpu(gpu)), {.looks_inside = true});
  std::string text(name_of(prediction.verdict));
  for (const auto& outcome : prediction.outcomes) {
    if (outcome.counts() && !loads(outcome.verdict)) text += fmt::format(" {}", Code::of(outcome.cause())->name);
  }
  for (const auto& hazard : prediction.hazards) text += fmt::format(" +{}", Code::of(hazard.reason.cause)->name);
  return text;
}

Unit general_unit(Version toolkit = {13, 0}) {
  return {"sm_75 sm_80 sm_90 compute_90", {"general"}, {}, std::move(toolkit)};
}

Unit random_unit(std::mt19937& random) {
  const synthetic::Names images{"sm_70",   "sm_75",  "sm_80",      "sm_90",     "sm_90a",
                                "sm_100f", "sm_120", "compute_75", "compute_90"};
  Unit unit{"",
            {fmt::format("k{}", random() % 3)},
            {},
            random() % 2 == 0 ? Version(12, 9) : Version(13, 0),
            random() % 4 == 0};
  for (auto count = 1 + random() % 3; count > 0; --count) unit.images += images[random() % images.size()] + " ";
  return unit;
}

std::string random_file(std::mt19937& random) {
  std::vector<Unit> units(random() % 3);
  for (auto& unit : units) unit = random_unit(random);
  const auto data = units.empty() || random() % 2 == 0 ? synthetic::container(random_unit(random)) : "";
  return synthetic::archive({{"a.o", object_of_units(units, data)}});
}

}  // namespace

TEST_CASE("a GPU's verdict depends neither on the other GPUs, nor on their order, nor on a scan") {
  std::mt19937 random(11);
  auto gpus = parse_gpu_list("V100@580,T4,A100@580,A100@535,H100@570,B200,RTX5090@575.51.02,Orin,L4@580.10");
  std::set<Verdict> seen;
  for (int round = 0; round < 60; ++round) {
    const auto bytes = random_file(random);
    const std::string path = round % 3 == 0 ? "libcublas_static.a" : "libops.a";
    std::shuffle(gpus.begin(), gpus.end(), random);
    auto scanned = read_binary(Region::of(bytes), path);
    scan_for_containers(scanned);
    const auto together = assess_file({DeviceCode(std::move(scanned))}, gpus, {});
    for (const auto& row : together.gpus) {
      const auto alone = assess_file({*synthetic::read(bytes, path)}, {row.gpu}, {}).gpus.at(0);
      REQUIRE(std::tie(alone.verdict, alone.error, alone.images) == std::tie(row.verdict, row.error, row.images));
      seen.insert(row.verdict);
    }
  }
  CHECK(seen.size() == 5);
}

TEST_CASE("a floor is the oldest driver that the prediction accepts") {
  std::mt19937 random(5);
  int floors = 0;
  for (int round = 0; round < 60; ++round) {
    const auto code = synthetic::read(object_of_units({random_unit(random)}));
    for (auto gpu : parse_gpu_list("T4,A100,H100,B300,RTX5090")) {
      const auto unbound = predict(*code, Machine::of(gpu));
      if (!loads(unbound.verdict)) continue;
      gpu.driver = driver_floor(*code, unbound).version.value();
      REQUIRE(predict(*code, Machine::of(gpu)).verdict == unbound.verdict);
      gpu.driver = Version::parse(std::to_string(gpu.driver->major_number() - 1));
      REQUIRE(!loads(predict(*code, Machine::of(gpu)).verdict));
      ++floors;
    }
  }
  CHECK(floors > 100);
  const auto blackwell =
      take_inventory(*synthetic::read(object_of_units({{"sm_80 sm_120", {"k"}, {}, {12, 9}}})), false);
  CHECK(blackwell.cubin_floor.version->text() == "570");
  CHECK(blackwell.images.begin()->second.floor.version->text() == "525.60.13");
}

TEST_CASE("a driver just under a toolkit's own build is unknown, and one of an older branch fails") {
  CHECK(outlook(object_of_units({general_unit({12, 0})}), "A100@525.60.11") == "unknown driver-build-unconfirmed");
  CHECK(outlook(object_of_units({general_unit({12, 0})}), "A100@520.61.05") == "fail driver-too-old");
  CHECK(outlook(object_of_units({general_unit({12, 9})}), "B200@575.51.02") == "unknown driver-build-unconfirmed");
  CHECK(outlook(object_of_units({general_unit({12, 9})}), "B200@570.124.06") == "fail ptx-too-new");
  CHECK(outlook(object_of_units({general_unit({11, 8})}), "A100@450.51.06") == "fail driver-too-old");
}

TEST_CASE("JetPack 6.0 reads less PTX than 6.1") {
  const auto bytes = object_of_units({{"compute_80", {"k"}, {}, {12, 6}}});
  CHECK(outlook(synthetic::container({"compute_80", {"k"}, {}, {12, 6}}), "Orin@540.3.0") == "fail ptx-too-new");
  CHECK(outlook(synthetic::container({"compute_80", {"k"}, {}, {12, 6}}), "Orin@540.4.0") == "jit");
  CHECK(outlook(bytes, "Orin@540.4.0") == "fail wrong-host");
}

TEST_CASE("scoped code is excused on the GPUs that it is not for, and only there") {
  const Unit hopper{"sm_90a compute_90a", {"wgmma"}, {"__cuda_portable_for_90a"}};
  const Unit from_ampere{"sm_90 compute_90", {"marlin"}, {"__nv_static_25__1f_k_cu___cuda_portable_from_80"}};
  CHECK(outlook(object_of_units({general_unit(), hopper}), "T4") == "cubin");
  CHECK(outlook(object_of_units({general_unit(), hopper}), "B200") == "jit");
  CHECK(outlook(object_of_units({general_unit(), {hopper.images, hopper.kernels}}), "T4") == "partial no-image");
  CHECK(outlook(object_of_units({general_unit(), from_ampere}), "T4") == "cubin");
  CHECK(outlook(object_of_units({general_unit(), from_ampere}), "A100") == "partial no-image");
  CHECK(outlook(object_of_units({hopper}), "T4") == "fail");
  const auto code = synthetic::read(object_of_units({general_unit(), hopper}));
  CHECK(predict(*code, Machine::of(parse_gpu("T4"))).outcomes.at(1).excuse == Excuse::scoped);
}

TEST_CASE("NVIDIA's libraries are known by their exact names") {
  for (const char* name : {"libcublas.so.13", "/opt/lib/libcurand_static.a", "-lcublasLt_static", "cublas64_13.dll",
                           "libcudnn_ops.so.9", "libcufft-1a2b3c4d.so.11", "-l:libnccl_static.a"})
    CHECK(is_vendor_library(name));
  for (const char* name :
       {"libcurandom.a", "libcublas_helpers.a", "libnccl-net.so", "libmycublas.so", "libcudnn_frontend.so"})
    CHECK(!is_vendor_library(name));
  CHECK(is_static_vendor_library("cufft_static_nocallback"));
  CHECK(!is_static_vendor_library("-lcufft"));
  CHECK(!is_static_vendor_library("libcudadevrt.a"));
  const auto bytes = synthetic::archive({{"a.o", object_of_units({general_unit(), {"sm_90", {"fast"}}})}});
  CHECK(outlook(bytes, "T4", "libcurand_static.a") == "cubin");
  CHECK(outlook(bytes, "T4", "libcurandom.a") == "partial no-image");
}

TEST_CASE("what a file asks of the driver raises its floor") {
  const auto importing = [](const char* symbol) { return object_of_units({general_unit({12, 8})}, "", {{symbol}}); };
  CHECK(outlook(importing("cuGreenCtxDestroy"), "A100@535.104.05") == "fail driver-function-too-new");
  CHECK(outlook(importing("cuGreenCtxDestroy"), "A100@550") == "cubin");
  CHECK(outlook(importing("cuMemcpyBatchAsync_ptsz"), "A100@550") == "fail driver-function-too-new");
  CHECK(outlook(importing("cuCtxCreate_v4"), "A100@550") == "fail driver-function-too-new");
  CHECK(outlook(importing("cuCtxCreate_v2"), "A100@525") == "cubin");
  CHECK(outlook(importing("nvmlDeviceGetGpuFabricInfoV"), "A100@535") == "fail driver-function-too-new");
  CHECK(outlook(importing("cudaStreamGetDevice"), "A100@550") == "cubin +runtime-call-too-new");
  CHECK(outlook(importing("cudaStreamGetDevice"), "A100@570") == "cubin");
  CHECK(outlook(importing("nvrtcGetPTX"), "A100@550") == "cubin +nvrtc-ptx-too-new");
  CHECK(outlook(object_of_units({general_unit({12, 8})}, "", {{"nvrtcGetPTX"}, {"nvrtcGetCUBIN"}}), "A100@550") ==
        "cubin");
  CHECK(outlook(synthetic::object({}, {{"cuGreenCtxDestroy"}}), "A100@535") == "fail");
}

TEST_CASE("parameters over 4 KiB need R530") {
  const auto with_parameters = [](std::uint16_t bytes) {
    return object_of_units({{"sm_80", {"k"}, {}, {12, 4}, false, bytes}});
  };
  CHECK(outlook(with_parameters(4097), "A100@525.85.12") == "fail parameters-too-large");
  CHECK(outlook(with_parameters(4096), "A100@525.85.12") == "cubin");
  CHECK(outlook(with_parameters(4097), "A100@530") == "cubin");
  const auto code = synthetic::read(with_parameters(4097));
  const auto unbound = predict(*code, Machine::of(parse_gpu("A100")), {.looks_inside = true});
  CHECK(driver_floor(*code, unbound).version->text() == "530.30.02");
}

TEST_CASE("kernels and variables that are not there") {
  const auto uneven =
      synthetic::container_of_entries(synthetic::entries({"sm_75", {"a"}}) + synthetic::entries({"sm_80", {"a", "b"}}));
  CHECK(outlook(uneven, "T4") == "cubin +kernel-missing");
  CHECK(outlook(uneven, "A100") == "cubin");
  CHECK(outlook(object_of_units({general_unit(), {"sm_80", {}, {"table"}}}), "H100") == "partial no-image");
  CHECK(outlook(object_of_units({general_unit(), {"sm_80", {}, {"_ZN34_INTERNAL_1f_k_cu4cute1_E", "$str"}}}), "H100") ==
        "cubin");
  CHECK(outlook(object_of_units({general_unit(), {"sm_120f", {"_ZN3cub6detail11EmptyKernelIvEEvv"}}}), "H100") ==
        "cubin");
  CHECK(outlook(object_of_units({{"sm_90", {"_ZN3cub6detail11EmptyKernelIvEEvv"}}}), "H100") == "cubin");
  const auto twice = [](const char* kernel) { return object_of_units({{"sm_80", {kernel}}, {"sm_90", {kernel}}}); };
  CHECK(outlook(twice("_Z6reduceIiEvPT_"), "H100") == "cubin +kernel-built-twice");
  CHECK(outlook(twice("_Z6reducePi"), "H100") == "cubin");
}

TEST_CASE("code that is kept as data decides the verdict only where there is no other") {
  const auto beside = [](const std::string& data) { return object_of_units({general_unit()}, data); };
  const auto one = [](const char* images) { return synthetic::container({images}); };
  CHECK(outlook(beside(one("sm_86")), "H100") == "cubin +embedded-code-unusable");
  CHECK(outlook(beside(one("sm_86") + one("sm_90")), "H100") == "cubin");
  CHECK(outlook(beside(one("sm_75 sm_86") + one("sm_90")), "H100") == "cubin +embedded-code-unusable");
  CHECK(outlook(beside(one("sm_90a")), "A100") == "cubin");
  CHECK(outlook(object_of_units({}, one("sm_86")), "H100") == "fail no-image");
  CHECK(outlook(object_of_units({}, one("sm_86") + one("sm_90")), "H100") == "cubin");
  // Its toolkit says nothing of the runtime beside it.
  CHECK(outlook(object_of_units({general_unit({12, 4})}, one("sm_80")), "A100@550") == "cubin");
}

}  // namespace cuda_portable
