#include "findings/reasons.hpp"

#include <fmt/format.h>

#include "compat/errors.hpp"
#include "os/demangle.hpp"

namespace cuda_portable {
namespace {

std::string explain_compat(const CompatAnswer& compat) {
  const auto& cuda = compat.cuda.text();
  const auto& driver = compat.driver.text();
  switch (compat.obstacle) {
    case CompatObstacle::none: break;
    case CompatObstacle::windows: return "cuda-compat is for Linux only";
    case CompatObstacle::geforce: return "GeForce GPUs cannot use cuda-compat (error 804)";
    case CompatObstacle::base_build_too_old:
      return fmt::format("cuda-compat needs at least build {} of this driver branch", driver);
    case CompatObstacle::pair_refused: return fmt::format("cuda-compat {} on driver {} is not supported", cuda, driver);
    case CompatObstacle::package_unknown: return fmt::format("cuda-compat {} is newer than our tables", cuda);
    case CompatObstacle::jetson: return "which of Jetson's own compat packages suit this driver is unconfirmed";
    case CompatObstacle::workstation: return "only some workstation GPUs can use cuda-compat";
    case CompatObstacle::product_not_named: return "cuda-compat depends on the kind of GPU; name the product";
    case CompatObstacle::pair_unconfirmed:
      return fmt::format("cuda-compat {} on driver {} is unconfirmed", cuda, driver);
  }
  return "";
}

std::string explain_reason(const Reason& reason, bool is_certain, const Machine& machine) {
  const auto image = reason.image.text();
  const auto& version = reason.version.text();
  const auto& limit = reason.limit.text();
  switch (reason.cause) {
    case Cause::none:
    case Cause::no_image:
    case Cause::kernel_missing:
    case Cause::kernel_never_built:
    case Cause::kernel_built_twice:
    case Cause::embedded_code_unusable:
    case Cause::compat_unconfirmed: break;
    case Cause::wrong_host:
      return fmt::format("it is {} code, and that GPU's host is {}", reason.name, machine.host_cpu);
    case Cause::past_last_cuda:
      return fmt::format("it was built with CUDA {}, and this Jetson's last known JetPack has CUDA {}", version, limit);
    case Cause::past_last_driver: return fmt::format("the last driver branch for {} GPUs is {}", reason.name, limit);
    case Cause::before_first_driver:
      return fmt::format("the first driver branch for this GPU is {}{}", limit, is_certain ? "" : ", unconfirmed");
    case Cause::driver_too_old: return fmt::format("it was built with CUDA {}, which needs driver {}", version, limit);
    case Cause::toolkit_unknown:
      return version.empty() ? "the toolkit that built it is unknown, and so is its oldest driver"
                             : fmt::format("the oldest driver for CUDA {} is not in this tool's tables", version);
    case Cause::compression_too_new:
      return fmt::format("{} is compressed with zstd, which needs driver {}", image, limit);
    case Cause::ptx_too_new:
      if (reason.image.kind == ImageKind::tile)
        return fmt::format("{} is Tile IR of CUDA {}, which needs {}", image, version,
                           limit.empty() ? "a newer driver" : "driver " + limit);
      if (!limit.empty()) return fmt::format("{} is PTX {}, which needs driver {}", image, version, limit);
      return fmt::format(
          "{} is PTX {}{}", image, version,
          is_certain ? ", which needs a newer driver" : "; it and the driver are both newer than this tool's tables");
    case Cause::concat_too_new:
      return fmt::format("{} is in an entry made by --concat, which {} driver {}", image,
                         is_certain ? "needs" : "is known to load only from", limit);
    case Cause::driver_function_too_new:
    case Cause::runtime_call_too_new:
      return fmt::format("it calls {}, which came with CUDA {} and needs driver {}", reason.name, version, limit);
    case Cause::parameters_too_large:
      return fmt::format("its parameters take over {} bytes, which needs driver {}", facts().classic_parameter_bytes,
                         limit);
    case Cause::library_symbol_missing: return fmt::format("{} lacks {}", reason.library, reason.name);
    case Cause::runtime_of_other_major:
      return fmt::format("its device code was built with CUDA {}, but it is linked to {}", version, reason.library);
    case Cause::library_not_found:
      return fmt::format("it links {}, which is absent{}", reason.name,
                         reason.library.empty() ? "" : "; there is only " + reason.library);
    case Cause::stub_driver:
      return fmt::format("its run path leads to {}, the toolkit's stub, which is for linking only", reason.library);
    case Cause::nvrtc_ptx_too_new:
      return fmt::format("it takes PTX from {} {}, and never a cubin, and that PTX needs driver {}", reason.library,
                         version, limit);
    case Cause::two_cuda_majors: return fmt::format("it loads both {} and {}", reason.name, reason.library);
    case Cause::jit_off: return "no cubin fits, and JIT is off";
    case Cause::image_unreadable:
      return reason.image.kind == ImageKind::other ? "it holds a kind of image that this tool cannot read"
                                                   : image + " is stored in a way that this tool cannot read";
    case Cause::image_rule_unconfirmed:
      return fmt::format("whether {} runs on {} is not established", image, dotted_capability(machine.sm));
    case Cause::driver_not_given:
      return fmt::format("whether {} runs on {} depends on the driver, and none was given", image,
                         dotted_capability(machine.sm));
    case Cause::kernel_not_linked: return fmt::format("the device-linked {} image lacks these kernels", image);
    case Cause::device_link_empty: return fmt::format("the device-linked {} image has no kernels at all", image);
    case Cause::device_symbol_unresolved:
      return fmt::format("the code that defines {} has no image for this GPU", demangle(reason.name));
    case Cause::driver_build_unconfirmed: return "whether an earlier build of that branch will do is not established";
    case Cause::fallback_unconfirmed: return fmt::format("whether the driver then tries {} is not established", image);
  }
  return "";
}

}  // namespace

std::string explain(const Choice& choice, const Machine& machine) {
  const bool has_doubt = choice.doubt.cause != Cause::none;
  auto text = explain_reason(choice.reason, choice.verdict == Verdict::fail || has_doubt, machine);
  const bool could_compat_help = is_mended_by_compat(choice.reason.cause);
  for (const auto& more : {explain_reason(choice.doubt, false, machine),
                           could_compat_help ? explain_compat(machine.compat) : std::string()}) {
    if (!more.empty()) text += "; " + more;
  }
  return text;
}

std::string describe_consequence(const Choice& failure) {
  switch (failure.reason.cause) {
    case Cause::wrong_host: return "it is built for another host CPU";
    case Cause::driver_function_too_new: return "the driver lacks a function that it links to";
    case Cause::library_symbol_missing: return "a library lacks a function that it links to";
    case Cause::library_not_found: return "a library that it links is absent";
    case Cause::runtime_of_other_major: return "it is linked to the runtime of an older CUDA";
    default: return describe_error(failure.error);
  }
}

std::optional<std::string> remedy_outside_the_images(Cause cause, Reader reader) {
  const bool can_build = reader == Reader::builder;
  switch (cause) {
    case Cause::wrong_host:
      return can_build ? "build it on, or cross-compile it for, that GPU's host; one executable cannot serve both "
                         "x86-64 and aarch64"
                       : "get its build for that GPU's host CPU";
    case Cause::past_last_cuda:
      return can_build ? "build with the CUDA of that Jetson's JetPack" : "get its build for that Jetson's JetPack";
    case Cause::driver_too_old:
      return can_build ? "build with a toolkit of the driver's CUDA major version, or update the driver"
                       : "update the driver, or get its build for the driver's CUDA major version";
    case Cause::past_last_driver:
    case Cause::before_first_driver: return "use a driver that supports this GPU";
    case Cause::compression_too_new:
      return can_build ? "build without --compress-mode=size or balance, or update the driver" : "update the driver";
    case Cause::ptx_too_new:
      return can_build ? "add a cubin for this GPU, build with an older toolkit, or update the driver"
                       : "update the driver, or get its build for an older CUDA";
    case Cause::concat_too_new: return can_build ? "build without --concat, or update the driver" : "update the driver";
    case Cause::driver_function_too_new:
      return can_build ? "look the function up at run time, with cudaGetDriverEntryPoint or dlsym, or update the driver"
                       : "update the driver";
    case Cause::runtime_call_too_new:
      return can_build ? "make the call only where cudaDriverGetVersion allows it, or update the driver"
                       : "update the driver";
    case Cause::parameters_too_large:
      return can_build ? "pass the large parameters through memory, or update the driver" : "update the driver";
    case Cause::nvrtc_ptx_too_new:
      return can_build ? "compile for the GPU's sm_NN and take the result with nvrtcGetCUBIN, or update the driver"
                       : "update the driver, or install the compiler of the driver's CUDA version";
    case Cause::library_not_found: return "install that library, or a build of the package for the CUDA that is there";
    case Cause::library_symbol_missing:
      return "put a release of that library first on the library path that is as new as the one it was built with";
    case Cause::runtime_of_other_major:
    case Cause::two_cuda_majors:
      return can_build ? "build and link all of it with one CUDA major version"
                       : "install builds of all its parts for one CUDA major version";
    case Cause::stub_driver:
      return can_build ? "keep the stubs folder out of the run path; -L or -rpath-link is enough for linking"
                       : "remove libcuda.so.1 from that stubs folder";
    default: return std::nullopt;
  }
}

std::optional<std::string> driver_remedy(int error) {
  for (const auto cause :
       {Cause::driver_too_old, Cause::before_first_driver, Cause::compression_too_new, Cause::ptx_too_new}) {
    if (error_of(cause) == error) return remedy_outside_the_images(cause);
  }
  return std::nullopt;
}

}  // namespace cuda_portable
