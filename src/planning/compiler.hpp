// What one nvcc builds. cmake/Modules/detail/plan/buildable.cmake is the twin.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "support/arch.hpp"
#include "support/error.hpp"
#include "support/version.hpp"

namespace cuda_portable {

using Images = std::set<ImageName>;

inline ImageName cubin_for(int sm, Suffix suffix = Suffix::none) { return {ImageKind::cubin, sm, suffix}; }
inline ImageName ptx_for(int sm, Suffix suffix = Suffix::none) { return {ImageKind::ptx, sm, suffix}; }
/// "90a"
std::string architecture_of(const ImageName& image);

/// The request is well formed, and no plan meets it.
class PlanRefusal : public InputError {
 public:
  using InputError::InputError;
};

struct CudaCompiler {
  Version toolkit;
  Images cubins;

  /// From what nvcc prints for --version, --list-gpu-code and --help. Nothing if that is no nvcc.
  static std::optional<CudaCompiler> of_answers(std::string_view version, std::string_view codes,
                                                std::string_view help);
  /// Stands in while the real one is not known.
  static CudaCompiler for_every_known_gpu();

  [[nodiscard]] std::vector<int> capabilities() const;
  /// The number that this toolkit has for the chip.
  [[nodiscard]] int own_number(int sm) const;
  /// `sm` itself, or an older capability whose cubin runs there. Throws PlanRefusal if there is neither.
  [[nodiscard]] int capability_to_build(const std::string& gpu_name, int sm) const;
  /// Throws PlanRefusal unless it builds this suffixed cubin.
  void require(const ImageName& cubin) const;
};

bool is_discrete(int sm);
/// The image that a GPU is sure to take on every driver.
std::optional<ImageName> pick_image(const Images& images, int sm);
/// Every sm_, compute_ and lto_ name in `text`, in order.
std::vector<ImageName> images_named_in(std::string_view text);

}  // namespace cuda_portable
