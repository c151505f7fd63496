#include "predict/outcome.hpp"

#include <algorithm>
#include <set>

#include "compat/errors.hpp"

namespace cuda_portable {
namespace {

/// Whether nvlink could have taken code for `sm` from this input. It compiles PTX and LTO-IR itself.
bool can_feed_link(const Container& input, int sm) {
  return std::any_of(input.images.begin(), input.images.end(), [&](const Image& image) {
    auto name = image.name;
    if (name.kind == ImageKind::lto) name.kind = ImageKind::ptx;
    return runs_on(name, sm) != Answer::no;
  });
}

Outcome judge_linked_input(const DeviceCode& code, const Container& input, const Outcome& linked) {
  Outcome outcome = linked;
  outcome.container = &input;
  const auto& linked_kernels = code.kernel_names(*linked.image);
  // nvlink rightly drops kernels that no host code launches, so a missing kernel alone proves nothing.
  if (!linked_kernels.empty() && can_feed_link(input, linked.image->name.sm)) return outcome;

  const auto& names = code.kernel_names(input);
  for (const auto& name : names.value_or(KernelNames())) {
    if (!std::binary_search(linked_kernels.begin(), linked_kernels.end(), name)) outcome.lost_kernels.push_back(name);
  }
  if (names && outcome.lost_kernels.empty()) return outcome;
  outcome.verdict = Verdict::fail;
  outcome.error = symbol_not_found;
  outcome.reason = {linked_kernels.empty() ? Cause::device_link_empty : Cause::kernel_not_linked, linked.image->name};
  return outcome;
}

/// A symbol that the inputs which load need, and that only an input which does not load defines.
std::optional<std::string> find_unresolved_symbol(const DeviceCode& code, const std::vector<Outcome>& outcomes) {
  std::set<std::string> needed;
  for (const auto& outcome : outcomes) {
    if (!loads(outcome.verdict)) continue;
    for (const auto& name : code.symbols(*outcome.image).undefined) needed.insert(name);
  }
  for (const auto& outcome : outcomes) {
    if (!loads(outcome.verdict)) continue;
    for (const auto& name : code.symbols(*outcome.image).defined) needed.erase(name);
  }
  for (const auto& outcome : outcomes) {
    if (outcome.verdict != Verdict::fail || needed.empty()) continue;
    for (const auto& image : outcome.container->images) {
      for (const auto& name : code.symbols(image).defined) {
        if (needed.contains(name)) return name;
      }
    }
  }
  return std::nullopt;
}

/// With no linked cubin that fits, the driver links the inputs itself, from their cubins or their PTX.
std::vector<Outcome> judge_link_at_load(const DeviceCode& code, const LinkGroup& group, const Machine& machine,
                                        const ImageFilter& visible) {
  std::vector<Outcome> outcomes;
  for (const auto* input : group.inputs) outcomes.push_back(judge_container(*input, machine, visible));
  const auto fail_all = [&](const Reason& reason) {
    const Choice failure{Verdict::fail, error_of(reason.cause), reason};
    for (auto& outcome : outcomes) outcome = {failure, outcome.container};
    return outcomes;
  };
  for (const auto& outcome : outcomes) {
    if (outcome.verdict == Verdict::fail && outcome.error != no_binary_for_gpu) return fail_all(outcome.reason);
  }
  if (const auto symbol = find_unresolved_symbol(code, outcomes))
    return fail_all({.cause = Cause::device_symbol_unresolved, .name = *symbol});
  // A kernel waits for the JIT of any function that it is linked with.
  const bool needs_jit = std::any_of(outcomes.begin(), outcomes.end(), [&](const Outcome& outcome) {
    return outcome.verdict == Verdict::jit && !code.is_device_runtime(*outcome.container);
  });
  for (auto& outcome : outcomes) {
    if (outcome.verdict == Verdict::fail) outcome.error = symbol_not_found;
    if (outcome.verdict == Verdict::cubin && needs_jit) outcome.verdict = Verdict::jit;
  }
  return outcomes;
}

}  // namespace

Candidate candidate_of(const Image& image) {
  return {image.name, image.name.is_jitted() ? image.version() : Version(), image.compression == Compression::zstd,
          image.is_readable() || image.name.kind == ImageKind::tile, image.is_concatenated()};
}

bool has_plain_ptx(const Container& container) {
  return std::any_of(container.images.begin(), container.images.end(),
                     [](const Image& image) { return !image.correct_ptx_target() && image.name.is_plain_ptx(); });
}

Outcome judge_container(const Container& container, const Machine& machine, const ImageFilter& visible) {
  std::vector<const Image*> images;
  std::vector<Candidate> candidates;
  for (const auto& image : container.images) {
    if (visible && !visible(container, image)) continue;
    images.push_back(&image);
    candidates.push_back(candidate_of(image));
  }
  auto choice = choose_image(candidates, machine);
  const Image* image = choice.candidate ? images[*choice.candidate] : nullptr;
  if (image != nullptr && image->correct_ptx_target()) return judge_container(container, machine, visible);
  return {std::move(choice), &container, image};
}

std::vector<Outcome> judge_link_group(const DeviceCode& code, const LinkGroup& group, const Machine& machine,
                                      const ImageFilter& visible) {
  auto linked = judge_container(*group.linked, machine, visible);
  if (linked.error == no_binary_for_gpu) return judge_link_at_load(code, group, machine, visible);
  if (linked.verdict == Verdict::unknown) {
    auto relinked = judge_link_at_load(code, group, machine, visible);
    if (std::all_of(relinked.begin(), relinked.end(), [](const Outcome& each) { return loads(each.verdict); })) {
      return relinked;
    }
  }
  std::vector<Outcome> outcomes;
  for (const auto* input : group.inputs) {
    outcomes.push_back(loads(linked.verdict) ? judge_linked_input(code, *input, linked) : linked);
    outcomes.back().container = input;
  }
  return outcomes;
}

}  // namespace cuda_portable
