#include "gpu_tests/obstacles.hpp"

#include "compat/gpu_limits.hpp"
#include "compat/libraries.hpp"
#include "gpu_tests/launch_wording.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

using Obstacle = std::optional<std::string>;

bool does_no_work(const Kernel* kernel) {
  return kernel != nullptr && kernel->body != KernelBody::real && kernel->body != KernelBody::unknown;
}

Obstacle explain_failed_code(const Stage& stage, const AuditEvent& event) {
  const auto* piece = stage.loaded.find(event.load);
  const auto failure =
      fmt::format("code for {} did not load on this GPU ({})", gpu_phrase(stage.gpu), describe_error(event.code));
  // Invalid PTX and a link that fails are the program's own, unless we changed the text.
  const bool may_be_own = event.code == invalid_ptx || event.code == link_failed;
  if (piece == nullptr) return may_be_own ? Obstacle() : failure;
  const auto& choice = piece->choice;
  if (choice.fidelity == Fidelity::refused) return std::nullopt;
  if (choice.fidelity != Fidelity::rehearsed) return fmt::format("{}: {}", failure, choice.lack);
  const bool was_changed =
      choice.is_retargeted || (choice.ours != nullptr && choice.ours->name.kind == ImageKind::cubin);
  return may_be_own && !was_changed ? Obstacle() : failure;
}

Obstacle explain_launched_code(const Stage& stage, const AuditEvent& event) {
  const auto* piece = stage.loaded.find(event.load);
  if (piece == nullptr) {
    if (!event.is_foreign) return std::nullopt;
    return fmt::format("{} is in code that we did not see loaded, and ran its image for the real GPU",
                       kernel_phrase(event.name));
  }
  const auto& [code, choice] = *piece;
  if (choice.reads_multiprocessor_id && stage.pretence.gpu.multiprocessors != 0)
    return fmt::format("the code of {} reads %smid, which is the real GPU's", kernel_phrase(event.name));
  if (choice.fidelity == Fidelity::older_ptx) {
    return fmt::format("it ran {}, while {} would run {}. Add PTX {} where it is built", choice.ours->name.text(),
                       gpu_phrase(stage.gpu), choice.theirs->name.text(), choice.theirs->name.sm);
  }
  const bool is_hollow_only_here = choice.fidelity == Fidelity::real_image && !is_placeholder_kernel(event.name) &&
                                   does_no_work(find_kernel_in(*code, choice.ours, event.name)) &&
                                   !does_no_work(find_kernel_in(*code, choice.theirs, event.name));
  if (!is_hollow_only_here) return std::nullopt;
  return fmt::format("{} is hollow in the {} that ran here, since {}", kernel_phrase(event.name),
                     choice.ours->name.text(), choice.lack);
}

/// Something that the pretended GPU allows and the real one refused.
Obstacle explain_shortfall(const Stage& stage, const AuditEvent& event) {
  const auto& limits = stage.pretence.gpu;
  const auto here = limits_of(stage.device.sm);
  const auto shared = event.kernel.static_shared + event.launch.dynamic_shared;
  std::string lack;
  if (here && shared > here->shared_per_block && shared <= limits.shared_per_block)
    lack = fmt::format("{} of shared memory", shared_memory_phrase(shared));
  if (event.code == out_of_resources && (stage.gpu.sm != stage.device.sm || event.kernel.registers != 0))
    lack = fmt::format("the registers for {} threads", event.launch.threads);
  if (event.code == cooperative_grid_too_large && limits.multiprocessors > 0)
    lack = fmt::format("room for {} blocks at once", event.launch.blocks);
  if (event.launch.cluster_blocks > 1 && here && !here->has_clusters) lack = "clusters";
  if (lack.empty()) return std::nullopt;
  return fmt::format("{} needs {}, which {} may well have and this GPU, {}, has not", kernel_phrase(event.name), lack,
                     gpu_phrase(stage.gpu), stage.device.describe());
}

Obstacle explain_event(const Stage& stage, const AuditEvent& event) {
  using enum audit::EventKind;
  switch (event.kind) {
    case code_failed: return explain_failed_code(stage, event);
    case launched: return explain_launched_code(stage, event);
    case launch_failed:
    case attribute_failed: {
      const bool is_about_code = event.code == no_binary_for_gpu || event.code == invalid_ptx;
      return is_about_code ? explain_failed_code(stage, event) : explain_shortfall(stage, event);
    }
    case memory_failed:
      return fmt::format("this GPU had no room for another {}, and {} would have", format_bytes(event.bytes),
                         gpu_phrase(stage.gpu));
    case version_asked:
      return "it asks a static CUDA runtime for the driver's version, and that answer cannot be changed, so on the "
             "older "
             "driver it may avoid the call that was refused. Link the shared CUDA runtime";
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<std::string> find_obstacle_to_rehearsal(const Stage& stage, std::span<const AuditEvent> events) {
  for (const auto& event : events) {
    if (auto obstacle = explain_event(stage, event)) return obstacle;
  }
  return std::nullopt;
}

}  // namespace cuda_portable
