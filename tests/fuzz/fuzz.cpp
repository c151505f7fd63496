// One libFuzzer target for every parser. FUZZ_PARSER chooses `text`, `settings`, `package` or `image`; the seeds choose
// among binary formats.
#include <sys/mman.h>
#include <unistd.h>

#include "assess/file_assessment.hpp"
#include "assess/fleet_support.hpp"
#include "binary/cubin_prefix.hpp"
#include "device/driver_log.hpp"
#include "fleet/fleet.hpp"
#include "fleet/presets.hpp"
#include "inputs/dependencies.hpp"
#include "inputs/walker.hpp"
#include "os/demangle.hpp"
#include "os/files.hpp"
#include "planned/plan.hpp"
#include "pyproject/settings.hpp"
#include "shipped/inventory.hpp"
#include "shipped/software.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

/// InputError is the right answer to bad input; any other end is a fault.
void attempt(const std::function<void()>& parse) {
  try {
    parse();
  } catch (const InputError&) {
    return;
  }
}

void fuzz_binary(std::string bytes) {
  // A thin archive would open the files that it names.
  if (bytes.starts_with("!<thin>")) return;
  // Seeds are too small to reach this reader through a fatbin.
  bool needs_more = false;
  find_kernels_in_prefix(bytes, needs_more);
  static const std::vector gpus{parse_gpu("A100@580"), parse_gpu("H100")};
  const DeviceCode code(read_binary(Region::of(std::move(bytes)), "input"));
  for (const auto& name : demangle_all(take_inventory(code, true).kernels.value_or(KernelNames()))) printable(name);
  assess_file({code}, gpus, {.missing_ptx = Severity::error, .hollow = Severity::warning});
}

void fuzz_package(std::string bytes) {
  static const std::vector gpus{parse_gpu("A100@535"), parse_gpu("GH200")};
  Tree tree;
  SoftwareCollector collector(SketchScope::of(gpus));
  InputOptions options;
  options.passes_over_caches = true;
  InputWalker walker(options, {[&](Binary binary, bool) { collector.add(DeviceCode(std::move(binary))); }}, tree);
  walker.walk(Region::of(std::move(bytes)), "input");
  answer_support(arrange_packages(collector.sort_into_packages(tree, {"input"}), tree), gpus, {}, false);
}

void fuzz_text(std::string text) {
  parse_driver_log(text);
  Fleet fleet({});
  read_listing(std::move(text), "input", fleet);
}

void fuzz_settings(const std::string& text) {
  attempt([&] { parse_gpu(text); });
  attempt([&] { parse_driver(text); });
  attempt([&] { parse_loader_cache(text); });
  attempt([&] { parse_project_settings(text, "pyproject.toml"); });
  static const int file = memfd_create("settings", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, text.data(), text.size(), 0) < 0) std::abort();
  const auto path = fmt::format("/proc/self/fd/{}", file);
  attempt([&] { read_plan(path); });
  // An include would open the files that it names.
  if (text.find("include") == std::string::npos) attempt([&] { find_preset("seed", path); });
}

void fuzz(std::string bytes) {
  static const auto parser = environment_value("FUZZ_PARSER");
  if (parser == "settings") return fuzz_settings(bytes);
  attempt([&] {
    (parser == "text"                           ? fuzz_text
     : parser == "package" || parser == "image" ? fuzz_package
                                                : fuzz_binary)(std::move(bytes));
  });
}

}  // namespace
}  // namespace cuda_portable

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  cuda_portable::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
