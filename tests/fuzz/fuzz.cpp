// One libFuzzer target for every parser. The seeds choose the binary format; FUZZ_TEXT=1 chooses the text parsers.
#include "binary/cubin_prefix.hpp"
#include "device/driver_log.hpp"
#include "fleet/fleet.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "verify/check.hpp"
#include "verify/inventory.hpp"

namespace cuda_portable {
namespace {

void fuzz_binary(std::string bytes) {
  // A thin archive would open the files that it names.
  if (bytes.starts_with("!<thin>")) return;
  // Seeds are too small to reach this reader through a fatbin.
  bool needs_more = false;
  find_kernels_in_prefix(bytes, needs_more);
  static const std::vector gpus{parse_gpu("A100@580"), parse_gpu("H100")};
  const DeviceCode code(scan_for_containers(read_binary(Region::of(std::move(bytes)), "input")));
  for (const auto& kernel : take_inventory(code, true).kernels.value_or(KernelNames())) printable(demangle(kernel));
  check_file(code, gpus, {.require_ptx = true, .find_hollow = true});
}

void fuzz_text(std::string text) {
  parse_driver_log(text);
  Fleet fleet({});
  read_listing(std::move(text), "input", fleet);
}

}  // namespace
}  // namespace cuda_portable

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const bool is_text = cuda_portable::environment_value("FUZZ_TEXT") == "1";
  try {
    (is_text ? cuda_portable::fuzz_text : cuda_portable::fuzz_binary)({reinterpret_cast<const char*>(data), size});
  } catch (const cuda_portable::InputError&) {
    // The right answer to bad input.
  }
  return 0;
}
