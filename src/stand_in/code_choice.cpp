#include "stand_in/code_choice.hpp"

#include <algorithm>

#include "binary/formats.hpp"
#include "stand_in/ptx_carriers.hpp"
#include "stand_in/ptx_rewriting.hpp"
#include "support/error.hpp"

namespace cuda_portable {
namespace {

/// The PTX of the same compilation pass as `image`, or else the one that the GPU would get if there were no cubins.
const Image* find_ptx_for(const Container& container, const ImageName& image, int sm) {
  for (const auto& each : container.images) {
    if (each.name == ImageName{ImageKind::ptx, image.sm, image.suffix}) return &each;
  }
  const auto outcome = judge_container(
      container, {.sm = sm, .driver = {}, .base_driver = {}, .compat = {}, .host_cpu = {}, .jit = JitMode::force});
  return outcome.verdict == Verdict::jit && outcome.image->name.kind == ImageKind::ptx ? outcome.image : nullptr;
}

bool is_same_pass(const Image& left, const Image& right) {
  return left.name.sm == right.name.sm && left.name.suffix == right.name.suffix;
}

class Chooser {
 public:
  Chooser(const DeviceCode& code, const Machine& pretended, const Machine& real)
      : code_(code), pretended_(pretended), real_(real), containers_(code.binary().containers()) {}

  CodeChoice choose() {
    const auto there = judge_on(pretended_);
    if (there.verdict == Verdict::fail) return {.fidelity = Fidelity::refused, .error = there.error};
    const auto here = judge_on(real_);
    if (loads(there.verdict)) choice_.theirs = there.image;
    choice_.lack = choice_.theirs == nullptr ? "we do not know which image that GPU would get"
                                             : fmt::format("there is no PTX for its {}", there.image->name.text());
    const bool is_replaced =
        choice_.theirs != nullptr && (containers_.size() > 1 ? replace_link_inputs() : replace_container(here));
    if (is_replaced) return std::move(choice_);
    const bool is_same = loads(here.verdict) && here.image == choice_.theirs;
    return {.fidelity = is_same                         ? Fidelity::rehearsed
                        : here.verdict == Verdict::fail ? Fidelity::unrunnable
                                                        : Fidelity::real_image,
            .theirs = choice_.theirs,
            .ours = loads(here.verdict) ? here.image : nullptr,
            .lack = choice_.lack};
  }

 private:
  /// Of a device link, the best that becomes of an input with kernels.
  [[nodiscard]] Outcome judge_on(const Machine& machine) const {
    if (containers_.size() == 1) return judge_container(*containers_[0], machine);
    auto outcomes = judge_link_group(code_, {containers_[0], {containers_.begin() + 1, containers_.end()}}, machine);
    std::erase_if(outcomes, [&](const Outcome& each) {
      return code_.is_device_runtime(*each.container) || !code_.is_needed(*each.container);
    });
    if (outcomes.empty()) return judge_container(*containers_[0], machine);
    return *std::min_element(outcomes.begin(), outcomes.end(),
                             [](const Outcome& left, const Outcome& right) { return left.verdict < right.verdict; });
  }

  bool replace_container(const Outcome& here) {
    const auto& container = *containers_[0];
    const auto& theirs = *choice_.theirs;
    const auto* ptx = find_ptx_for(container, theirs.name, pretended_.sm);
    choice_.fidelity = Fidelity::rehearsed;
    if (ptx != nullptr && is_same_pass(*ptx, theirs)) return add_ptx(container, *ptx);
    if (loads(here.verdict) && here.image == &theirs) return false;
    // A cubin that was compiled at run time comes alone. Unpacking a library's many cubins to look would be slow.
    if (theirs.name.kind == ImageKind::cubin && !loads(here.verdict)) {
      if (const auto text = ptx_inside_cubin(theirs)) return add_inner_ptx(*text);
    }
    choice_.fidelity = Fidelity::older_ptx;
    return ptx != nullptr && add_ptx(container, *ptx);
  }

  /// Without its linked cubins, the driver links the inputs again.
  bool replace_link_inputs() {
    choice_.fidelity = Fidelity::rehearsed;
    choice_.parts = {containers_[0]->repack([](const Image&) { return false; })};
    for (const auto* input : std::span(containers_).subspan(1)) {
      const auto* ptx =
          code_.is_device_runtime(*input) ? nullptr : find_ptx_for(*input, choice_.theirs->name, pretended_.sm);
      if (ptx == nullptr) {
        const bool is_harmless = code_.is_device_runtime(*input) || !code_.has_kernels(*input) ||
                                 !loads(judge_container(*input, pretended_).verdict);
        if (!is_harmless) return false;
        choice_.parts.push_back(input->bytes.read_all());
        continue;
      }
      if (!add_ptx(*input, *ptx)) return false;
      const bool differs = choice_.theirs->name.kind == ImageKind::cubin && !is_same_pass(*ptx, *choice_.theirs);
      if (differs) choice_.fidelity = Fidelity::older_ptx;
    }
    return choice_.ours != nullptr;
  }

  bool add_inner_ptx(const std::string& text) {
    const auto inner = read_bare_ptx(Region::of(text));
    if (!add_ptx(inner.containers[0], inner.containers[0].images[0])) return false;
    choice_.ours = choice_.theirs;
    return true;
  }

  /// False if the real GPU cannot run it.
  bool add_ptx(const Container& container, const Image& ptx) {
    if (!ptx.is_readable() || ptx.is_concatenated()) {
      choice_.lack = "its PTX is stored in a form that cannot be taken out";
      return false;
    }
    const bool needs_target = runs_on(ptx.name, real_.sm, real_.driver) != Answer::yes;
    auto candidate = candidate_of(ptx);
    if (needs_target) candidate.name = widest_ptx_target(real_.sm);
    if (choose_image({&candidate, 1}, real_).verdict == Verdict::fail) {
      choice_.lack = fmt::format("its PTX, of version {}, is newer than this driver", ptx.version().text());
      return false;
    }
    auto text = ptx.unpack();
    if (const auto foreign = needs_target ? find_foreign_instruction(text, real_.sm) : std::nullopt) {
      choice_.lack = fmt::format("its {} uses {}, which this GPU lacks", ptx.name.text(), *foreign);
      return false;
    }
    choice_.ours = &ptx;
    choice_.is_retargeted |= needs_target;
    choice_.reads_multiprocessor_id |= reads_multiprocessor_id(text);
    if (needs_target) text = retarget_ptx(text, real_.sm);
    choice_.parts.push_back(container.role == ContainerRole::bare ? text
                            : needs_target ? container_of_ptx(container, ptx, text, candidate.name)
                                           : container.repack([&](const Image& image) { return &image == &ptx; }));
    return true;
  }

  const DeviceCode& code_;
  const Machine& pretended_;
  const Machine& real_;
  std::vector<const Container*> containers_;
  CodeChoice choice_;
};

}  // namespace

std::unique_ptr<DeviceCode> read_given_code(std::vector<std::string> parts) {
  Object object;
  for (auto& part : parts) {
    const auto region = Region::of(std::move(part));
    const auto start = region.read_at_most(0, format_probe_bytes);
    const auto role = parts.size() == 1           ? ContainerRole::unit
                      : object.containers.empty() ? ContainerRole::linked
                                                  : ContainerRole::relocatable;
    if (starts_with_container(start)) {
      object.containers.push_back(read_container(region, 0, role));
    } else if (ElfFile::matches(start) || starts_with_ptx(start)) {
      object.containers.push_back(
          (ElfFile::matches(start) ? read_bare_cubin(region) : read_bare_ptx(region)).containers.at(0));
    } else {
      throw InputError("it is no fatbin, cubin or PTX");
    }
  }
  if (object.containers.empty()) throw InputError("it is empty");
  Binary binary;
  binary.format = "fatbin";
  binary.is_scanned = true;
  binary.objects.push_back(std::move(object));
  return std::make_unique<DeviceCode>(std::move(binary));
}

CodeChoice choose_code(const DeviceCode& code, const Machine& pretended, const Machine& real) {
  return Chooser(code, pretended, real).choose();
}

bool reads_multiprocessor_id(std::string_view ptx) {
  return ptx.find("%smid") != std::string_view::npos || ptx.find("%nsmid") != std::string_view::npos;
}

}  // namespace cuda_portable
