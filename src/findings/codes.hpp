// Every code of a finding, once. The page of findings, SARIF's rules and the values of --ignore come from here. Users
// depend on a code's name, so it never changes once it is released.
#pragma once

#include "findings/registry.hpp"

namespace cuda_portable::codes {

using enum Severity;

inline const Code no_image =
    declare({"no-image", error, Topic::stops, "A fatbin has neither a cubin nor PTX for the GPU.",
             "209, or 500 for separable code", Cause::no_image});
inline const Code only_scoped_code =
    declare({"only-scoped-code", error, Topic::stops,
             "The build declared all of the file's kernels to be for other GPUs.", "209"});
inline const Code jit_off =
    declare({"jit-off", error, Topic::stops, "The GPU needs PTX, and JIT is off.", "223", Cause::jit_off});
inline const Code kernel_not_linked =
    declare({"kernel-not-linked", error, Topic::stops,
             "The device link dropped kernels that have no image for the GPU.", "500", Cause::kernel_not_linked});
inline const Code device_link_empty =
    declare({"device-link-empty", error, Topic::stops, "The device link's image for the GPU has no kernels at all.",
             "500", Cause::device_link_empty});
inline const Code device_symbol_unresolved = declare(
    {"device-symbol-unresolved", error, Topic::stops,
     "Separable code calls a function whose object has no image for the GPU.", "300", Cause::device_symbol_unresolved});
inline const Code driver_too_old =
    declare({"driver-too-old", error, Topic::stops,
             "The driver is under the minimum of the toolkit's CUDA major version.", "35", Cause::driver_too_old});
inline const Code ptx_too_new =
    declare({"ptx-too-new", error, Topic::stops, "The chosen PTX or Tile IR is newer than the driver.", "222",
             Cause::ptx_too_new});
inline const Code compression_too_new = declare(
    {"compression-too-new", error, Topic::stops,
     "The chosen image is compressed with zstd, and the driver is before R550.", "200", Cause::compression_too_new});
inline const Code concat_too_new =
    declare({"concat-too-new", error, Topic::stops,
             "The only images for the GPU were joined by `nvcc --concat`, and the driver is too old to use them.",
             "209", Cause::concat_too_new});
inline const Code parameters_too_large = declare(
    {"parameters-too-large", error, Topic::stops,
     "A kernel's parameters take over 4 KiB, and the driver is before R530.", "801", Cause::parameters_too_large});
inline const Code before_first_driver =
    declare({"before-first-driver", error, Topic::stops, "The driver is older than the GPU.", "100",
             Cause::before_first_driver});
inline const Code past_last_driver =
    declare({"past-last-driver", error, Topic::stops, "The driver is so new that it has dropped the GPU.", "100",
             Cause::past_last_driver});
inline const Code past_last_cuda =
    declare({"past-last-cuda", error, Topic::stops, "The Jetson's last JetPack has an older CUDA major version.", "35",
             Cause::past_last_cuda});
inline const Code wrong_host =
    declare({"wrong-host", error, Topic::stops,
             "The file is for another host CPU than the GPU's, such as x86-64 for GH200.", "", Cause::wrong_host});
inline const Code driver_function_too_new =
    declare({"driver-function-too-new", error, Topic::stops,
             "The file links to a driver or NVML function that the driver lacks.", "", Cause::driver_function_too_new});
inline const Code library_symbol_missing =
    declare({"library-symbol-missing", error, Topic::stops,
             "The toolkit library that the loader finds lacks a function that is linked to.", "",
             Cause::library_symbol_missing});
inline const Code runtime_of_other_major =
    declare({"runtime-of-other-major", error, Topic::stops,
             "The device code is of a newer CUDA major than the runtime. Older code gets a warning.", "",
             Cause::runtime_of_other_major});
inline const Code stub_driver = declare(
    {"stub-driver", error, Topic::stops,
     "The toolkit's stub is loaded in place of `libcuda`. In a build it is a warning.", "34", Cause::stub_driver});

inline const Code image_unreadable =
    declare({"image-unreadable", error, Topic::doubt, "Device code is stored in a form that the tool cannot read.", "",
             Cause::image_unreadable});
inline const Code image_rule_unconfirmed =
    declare({"image-rule-unconfirmed", error, Topic::doubt, "Whether this cubin runs on this GPU is not established.",
             "", Cause::image_rule_unconfirmed});
inline const Code driver_not_given =
    declare({"driver-not-given", error, Topic::doubt, "It depends on the driver, and none was named.", "",
             Cause::driver_not_given});
inline const Code toolkit_unknown = declare(
    {"toolkit-unknown", error, Topic::doubt,
     "The toolkit that built the file is not known, or is newer than the tool's tables.", "", Cause::toolkit_unknown});
inline const Code driver_build_unconfirmed =
    declare({"driver-build-unconfirmed", error, Topic::doubt,
             "The driver is of the right branch, but an earlier build than the one that came with the toolkit.", "",
             Cause::driver_build_unconfirmed});
inline const Code fallback_unconfirmed =
    declare({"fallback-unconfirmed", error, Topic::doubt,
             "The preferred image fails, and whether the driver then tries another is not established.", "",
             Cause::fallback_unconfirmed});
inline const Code compat_unconfirmed =
    declare({"compat-unconfirmed", error, Topic::doubt,
             "Only `cuda-compat` could make it run, and that package is unconfirmed on this GPU or driver.", "",
             Cause::compat_unconfirmed});

inline const Code kernel_missing = declare(
    {"kernel-missing", warning, Topic::hazard,
     "The image for this GPU lacks a kernel that the fatbin's other images have.", "500 or 98", Cause::kernel_missing});
inline const Code kernel_never_built =
    declare({"kernel-never-built", warning, Topic::hazard,
             "Host code launches an instance of a template that no image has.", "98", Cause::kernel_never_built});
inline const Code kernel_built_twice =
    declare({"kernel-built-twice", warning, Topic::hazard, "Two files built one template for different GPUs.", "209",
             Cause::kernel_built_twice});
inline const Code hollow_kernel =
    declare({"hollow-kernel", warning, Topic::hazard, "A kernel is empty, or only prints, asserts or traps."});
inline const Code embedded_code_unusable =
    declare({"embedded-code-unusable", warning, Topic::hazard,
             "A fatbin, cubin or PTX that the program keeps as data does not load.", "209 or 222",
             Cause::embedded_code_unusable});
inline const Code runtime_call_too_new =
    declare({"runtime-call-too-new", warning, Topic::hazard, "A call of the CUDA runtime needs a newer driver.", "36",
             Cause::runtime_call_too_new});
inline const Code nvrtc_ptx_too_new =
    declare({"nvrtc-ptx-too-new", warning, Topic::hazard,
             "The program takes PTX from NVRTC or libnvvm, and never a cubin, and the driver cannot read that PTX.",
             "222", Cause::nvrtc_ptx_too_new});
inline const Code two_cuda_majors =
    declare({"two-cuda-majors", warning, Topic::hazard,
             "Two major versions of one toolkit library are loaded together.", "", Cause::two_cuda_majors});
inline const Code library_partly_unusable =
    declare({"library-partly-unusable", warning, Topic::hazard,
             "A shared library has code that does not load, and that the program may never reach.", "209 and others"});
inline const Code compat_unsupported =
    declare({"compat-unsupported", warning, Topic::hazard,
             "`cuda-compat` is declared or in use on a GPU that cannot use it.", "804"});

inline const Code no_device_code =
    declare({"no-device-code", error, Topic::policy, "The file has no device code with kernels."});
inline const Code no_known_gpu = declare({"no-known-gpu", error, Topic::policy, "No known GPU runs all of the file."});
inline const Code would_jit =
    declare({"would-jit", warning, Topic::policy, "A GPU has no cubin, and would compile PTX at the first start."});
inline const Code no_plain_ptx = declare(
    {"no-plain-ptx", error, Topic::policy, "A fatbin has no plain PTX, so no later GPU generation can run it."});
inline const Code off_plan =
    declare({"off-plan", error, Topic::policy, "The target holds other images than its plan asked for."});
inline const Code mislabelled_link =
    declare({"mislabelled-link", error, Topic::policy, "A device link put `a` code into an image with a plain label."});
inline const Code over_max_size =
    declare({"over-max-size", error, Topic::policy, "The device code is larger than `MAX_SIZE`."});
inline const Code near_link_limit =
    declare({"near-link-limit", warning, Topic::policy, "The device code nears the 2 GiB at which links fail."});
inline const Code library_not_found =
    declare({"library-not-found", error, Topic::policy,
             "A linked library is absent. In a build it is only a note, and that library is not judged.", "",
             Cause::library_not_found});
inline const Code summary = declare({"summary", note, Topic::policy, "This says what was checked, loaded or run."});

inline const Code no_general_code =
    declare({"no-general-code", error, Topic::package, "None of a package's own code is for this GPU."});
inline const Code compiler_lacks_gpu = declare(
    {"compiler-lacks-gpu", error, Topic::package, "A bundled ptxas, NVRTC or nvJitLink does not know the GPU."});
inline const Code compiler_unknown = declare(
    {"compiler-unknown", error, Topic::package, "The tool cannot tell whether a bundled compiler knows the GPU."});
inline const Code compiled_at_run_time =
    declare({"compiled-at-run-time", note, Topic::package,
             "A package's kernels are compiled when it runs. With no compiler in the input, the answer is `unknown`."});
inline const Code specialised_code = declare(
    {"specialised-code", note, Topic::package, "Some code is only for other GPUs, so the answer is `limited`."});
inline const Code optional_part =
    declare({"optional-part", note, Topic::package, "A plug-in or an optional library does not run on the GPU."});
inline const Code alternative_builds =
    declare({"alternative-builds", note, Topic::package,
             "A package has several builds of one library, of which only the best is judged."});
inline const Code requirement_not_judged =
    declare({"requirement-not-judged", note, Topic::package,
             "A wheel requires a package that carries GPU code and is not in the input."});
inline const Code not_read =
    declare({"not-read", warning, Topic::package,
             "The input holds a package or a container image of a kind that the tool does not open."});
inline const Code unreadable =
    declare({"unreadable", error, Topic::package,
             "A file is damaged, cannot be opened, or is missing from the package that lists it."});
inline const Code container_refused =
    declare({"container-refused", error, Topic::package,
             "The image's `NVIDIA_REQUIRE_*` variables keep the container from starting on this GPU or driver."});

inline const Code gpu_lost = declare(
    {"gpu-lost", error, Topic::release, "The new release, or a file or a kernel of it, no longer runs on a GPU."});
inline const Code floor_raised =
    declare({"floor-raised", error, Topic::release, "The new release needs a newer driver on a GPU."});
inline const Code now_jit = declare({"now-jit", warning, Topic::release, "A GPU had cubins, and now compiles PTX."});
inline const Code block_shrank = declare(
    {"block-shrank", warning, Topic::release, "A kernel's largest possible block is smaller in the new release."});

inline const Code load_failed =
    declare({"load-failed", error, Topic::gpu_test, "The driver refused a fatbin or a kernel."});
inline const Code prediction_wrong =
    declare({"prediction-wrong", error, Topic::gpu_test,
             "The driver disagreed with the prediction, which is a bug in CudaPortable."});
inline const Code program_failed =
    declare({"program-failed", error, Topic::gpu_test,
             "The program exited with another code than 0, was killed, or ran out of time."});
inline const Code kernel_not_loaded =
    declare({"kernel-not-loaded", error, Topic::gpu_test, "The driver's log shows that a kernel failed to load."});
inline const Code launch_failed =
    declare({"launch-failed", error, Topic::gpu_test,
             "The real driver refused a launch. It is an error if the program never looked, and otherwise a warning."});
inline const Code device_fault =
    declare({"device-fault", error, Topic::gpu_test, "A kernel trapped, failed an assertion or used a bad address."});
inline const Code nothing_jitted = declare(
    {"nothing-jitted", error, Topic::gpu_test, "A test of JIT ran without the code under test being compiled."});
inline const Code ptx_invalid =
    declare({"ptx-invalid", error, Topic::gpu_test, "ptxas refuses the PTX for a GPU that would compile it.", "218"});
inline const Code launch_refused =
    declare({"launch-refused", error, Topic::gpu_test,
             "Under `run --as`, the program made a launch that the named GPU would refuse."});
inline const Code request_refused = declare(
    {"request-refused", warning, Topic::gpu_test,
     "Under `run --as`, the program asked for something that the named GPU lacks. That alone does not fail the test."});
inline const Code hollow_launch =
    declare({"hollow-launch", error, Topic::gpu_test,
             "Under `run --as`, the program launched a kernel that does nothing on the named GPU."});
inline const Code driver_lacks_call = declare({"driver-lacks-call", error, Topic::gpu_test,
                                               "The program used a function that the declared driver does not have."});
inline const Code launch_over_limit =
    declare({"launch-over-limit", warning, Topic::gpu_test,
             "A launch that was seen on this GPU is beyond the limits of a GPU that was not rehearsed."});
inline const Code stand_in_limited =
    declare({"stand-in-limited", warning, Topic::gpu_test,
             "The program could not be told all about the named GPU or driver, so less was rehearsed."});
inline const Code not_tested = declare({"not-tested", note, Topic::gpu_test, "A GPU was left out of a test."});
inline const Code not_watched =
    declare({"not-watched", note, Topic::gpu_test, "This run could not have seen a kind of fault."});

inline const Code stale_compat =
    declare({"stale-compat", error, Topic::machine, "An old `cuda-compat` shadows a newer driver.", "803"});
inline const Code compat_in_use =
    declare({"compat-in-use", note, Topic::machine, "`cuda-compat` is in use, and works."});
inline const Code driver_mismatch =
    declare({"driver-mismatch", error, Topic::machine, "`libcuda` and the kernel driver differ.", "803"});
inline const Code driver_not_starting =
    declare({"driver-not-starting", error, Topic::machine, "The driver refuses to start for another reason."});
inline const Code driver_library_missing = declare(
    {"driver-library-missing", error, Topic::machine, "The kernel driver is loaded, but `libcuda.so.1` is not found."});
inline const Code gpus_hidden =
    declare({"gpus-hidden", error, Topic::machine, "`CUDA_VISIBLE_DEVICES` hides GPUs.", "100"});
inline const Code jit_variable =
    declare({"jit-variable", warning, Topic::machine, "A variable that forces or disables JIT, or its cache, is set."});

inline const Code nvcc_not_called =
    declare({"nvcc-not-called", error, Topic::policy, "The command of `build` compiled nothing with nvcc."});
inline const Code source_needs_scope =
    declare({"source-needs-scope", error, Topic::policy, "A file compiles for some of the planned GPUs only."});

}  // namespace cuda_portable::codes
