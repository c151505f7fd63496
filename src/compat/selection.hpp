#pragma once

#include <optional>
#include <span>
#include <string>

#include "compat/facts.hpp"
#include "compat/gpu.hpp"
#include "support/arch.hpp"

namespace cuda_portable {

enum class Verdict { cubin, jit, partial, fail, unknown };
std::string_view name_of(Verdict verdict);
inline bool loads(Verdict verdict) { return verdict == Verdict::cubin || verdict == Verdict::jit; }

/// Models CUDA_FORCE_PTX_JIT and CUDA_DISABLE_PTX_JIT.
enum class JitMode { automatic, force, off };

/// Where a binary is to run.
struct Machine {
  int sm = 0;
  std::optional<Version> driver;  ///< Comparable with desktop drivers; not judged if absent
  /// Set where `driver` is that of a cuda-compat package. It is the base driver that must know the GPU.
  std::optional<Version> base_driver;
  /// The driver of a cuda-compat package that may or may not work here.
  std::optional<Version> unconfirmed_driver;
  std::string compat_obstacle;  ///< Why the cuda-compat package is not in use
  std::string host_cpu;         ///< Not judged if empty
  bool is_jetson = false;
  JitMode jit = JitMode::automatic;
  bool is_windows = false;
  bool is_present = false;  ///< The driver is seen to drive this GPU

  static Machine of(const Gpu& gpu, JitMode jit = JitMode::automatic);
};

struct Candidate {
  ImageName name;
  Version ptx_version;
  bool is_zstd = false;
  bool is_understood = true;
};

struct Choice {
  Verdict verdict = Verdict::fail;
  int error = 0;
  std::optional<std::size_t> candidate;  ///< The one the driver picks, even if it then cannot load it
  std::string reason;
};

/// Whether an image suits a GPU. LTO-IR never does.
Answer runs_on(const ImageName& image, int sm, const std::optional<Version>& driver = std::nullopt);

/// What the driver does with one container.
Choice choose_image(std::span<const Candidate> candidates, const Machine& machine);

/// What stops a program whatever the driver: the wrong host CPU, or a Jetson whose last CUDA is older.
std::optional<Choice> find_platform_obstacle(const std::string& cpu, const std::optional<Version>& toolkit,
                                             const Machine& machine);

/// What stops a program before any image is looked at: a `fail`, an `unknown`, or nothing.
std::optional<Choice> find_driver_obstacle(const std::optional<Version>& toolkit, const Machine& machine);

}  // namespace cuda_portable
