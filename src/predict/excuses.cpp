#include "predict/excuses.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "compat/errors.hpp"
#include "predict/scope.hpp"
#include "predict/vendor_kernels.hpp"

namespace cuda_portable {
namespace {

bool lacks_an_image(const Outcome& outcome) {
  return outcome.error == no_binary_for_gpu || outcome.error == symbol_not_found;
}

void excuse_scoped_code(const DeviceCode& code, int sm, std::vector<Outcome>& outcomes) {
  std::vector<Outcome*> candidates;
  std::vector<const Image*> holders;
  for (auto& outcome : outcomes) {
    if (!outcome.counts() || loads(outcome.verdict)) continue;
    // The mark is in a payload, so the headers first rule out what no scope could explain.
    const auto& images = outcome.container->images;
    const bool may_be_scoped = std::all_of(images.begin(), images.end(), [&](const Image& image) {
      return image.name.suffix != Suffix::none || image.name.sm > sm;
    });
    const auto* holder = image_with_scope_mark(*outcome.container);
    if (!may_be_scoped || holder == nullptr) continue;
    candidates.push_back(&outcome);
    holders.push_back(holder);
  }
  code.prefetch_symbols(std::move(holders));
  for (auto* outcome : candidates) {
    const auto scope = find_scope(code, *outcome->container);
    if (scope && !scope->covers(sm)) outcome->excuse = Excuse::scoped;
  }
}

/// Once some of the code that is for all GPUs loads, the rest is the library's own choice.
void excuse_unchosen_vendor_code(const DeviceCode& code, const std::vector<Outcome*>& vendors) {
  const auto is_general = [](const Outcome* outcome) { return is_for_several_generations(*outcome->container); };
  // Where a library has code for all its GPUs, a stray container for one more is no support of that one.
  const bool has_general_code = std::any_of(vendors.begin(), vendors.end(), [&](const Outcome* outcome) {
    return is_general(outcome) && code.has_kernels(*outcome->container);
  });
  const auto serves = [&](Verdict verdict) {
    return std::any_of(vendors.begin(), vendors.end(), [&](const Outcome* outcome) {
      return outcome->verdict == verdict && (!has_general_code || is_general(outcome)) &&
             code.has_kernels(*outcome->container);
    });
  };
  const bool has_cubins = serves(Verdict::cubin);
  const bool is_served = has_cubins || serves(Verdict::jit);
  for (auto* outcome : vendors) {
    // Such a library is scanned only on request, which must not change its verdict.
    if (has_general_code && outcome->container->role == ContainerRole::embedded) outcome->excuse = Excuse::data;
    if (!is_served || !outcome->counts() || outcome->verdict == Verdict::cubin) continue;
    // Beside its cubins, PTX made for one other architecture is not what the library picks.
    if (lacks_an_image(*outcome) ||
        (has_cubins && (!is_general(outcome) || is_hardware_probe(code, *outcome->container)))) {
      outcome->excuse = Excuse::vendor;
    }
  }
}

void excuse_vendor_code(const DeviceCode& code, std::vector<Outcome>& outcomes) {
  const bool is_vendor_library = code.is_vendor_library();
  const auto cublas = is_vendor_library ? std::set<const Container*>() : find_static_cublas(code, outcomes);
  std::vector<Outcome*> vendors;
  for (auto& outcome : outcomes) {
    if (outcome.counts() && (is_vendor_library || cublas.contains(outcome.container))) vendors.push_back(&outcome);
  }
  excuse_unchosen_vendor_code(code, vendors);
}

/// Code kept as data decides the verdict only of a file that has no other, and there any of it that loads will do.
void excuse_embedded_code(const DeviceCode& code, std::vector<Outcome>& outcomes) {
  const auto is_embedded = [](const Outcome& outcome) { return outcome.container->role == ContainerRole::embedded; };
  if (std::none_of(outcomes.begin(), outcomes.end(), is_embedded)) return;
  const auto any_with_kernels = [&](const auto& holds) {
    return std::any_of(outcomes.begin(), outcomes.end(),
                       [&](const Outcome& outcome) { return holds(outcome) && code.has_kernels(*outcome.container); });
  };
  const bool has_other_code = code.has_registered_kernels();
  const bool has_cubins = any_with_kernels([](const Outcome& each) { return each.verdict == Verdict::cubin; });
  const bool has_jit = any_with_kernels([](const Outcome& each) { return each.verdict == Verdict::jit; });
  for (auto& outcome : outcomes) {
    if (!outcome.counts() || !is_embedded(outcome)) continue;
    if (has_other_code || (has_cubins ? outcome.verdict != Verdict::cubin : has_jit && lacks_an_image(outcome)))
      outcome.excuse = Excuse::data;
  }
}

bool share_an_image(const Container& left, const Container& right) {
  return std::any_of(left.images.begin(), left.images.end(), [&](const Image& image) {
    return std::any_of(right.images.begin(), right.images.end(),
                       [&](const Image& other) { return other.name == image.name; });
  });
}

bool is_static_kernel(const DeviceCode& code, const Container& container, const std::string& name) {
  return std::any_of(container.images.begin(), container.images.end(), [&](const Image& image) {
    const auto& kernels = code.symbols(image).kernels;
    return std::any_of(kernels.begin(), kernels.end(),
                       [&](const Kernel& kernel) { return kernel.is_static && kernel.symbol == name; });
  });
}

void excuse_variants(const DeviceCode& code, std::vector<Outcome>& outcomes) {
  const auto is_candidate = [&](const Outcome& outcome) {
    return outcome.counts() && outcome.error == no_binary_for_gpu && is_for_one_capability(*outcome.container) &&
           code.is_needed(*outcome.container) && code.has_kernels(*outcome.container);
  };
  if (std::none_of(outcomes.begin(), outcomes.end(), is_candidate)) return;
  std::multimap<std::string_view, const Container*> suppliers;
  for (const auto& outcome : outcomes) {
    if (!outcome.counts() || !loads(outcome.verdict)) continue;
    for (const auto& name : code.kernel_names(*outcome.image)) suppliers.emplace(name, outcome.container);
  }
  const auto is_supplied = [&](const Container& container, const std::string& name) {
    const auto [first, last] = suppliers.equal_range(name);
    // Static kernels of one name that are both built for one GPU are two kernels, not two builds of one.
    return std::any_of(first, last, [&](const auto& supplier) {
      return !share_an_image(container, *supplier.second) || !is_static_kernel(code, container, name);
    });
  };
  for (auto& outcome : outcomes) {
    if (!is_candidate(outcome)) continue;
    const auto& names = code.kernel_names(*outcome.container);
    if (names && std::all_of(names->begin(), names->end(),
                             [&](const std::string& name) { return is_supplied(*outcome.container, name); })) {
      outcome.excuse = Excuse::specialised;
    }
  }
}

}  // namespace

void excuse_code_for_other_gpus(const DeviceCode& code, const Machine& machine, const Premises& premises,
                                std::vector<Outcome>& outcomes) {
  const bool can_choose = machine.jit != JitMode::force;
  if (can_choose) excuse_vendor_code(code, outcomes);
  for (auto& outcome : outcomes) {
    if (premises.excuse && outcome.counts()) outcome.excuse = premises.excuse(*outcome.container);
  }
  if (!code.is_vendor_library()) {
    excuse_scoped_code(code, machine.sm, outcomes);
    excuse_embedded_code(code, outcomes);
  }
  if (can_choose && premises.accepts_variants) excuse_variants(code, outcomes);
}

void excuse_containers_with_nothing_to_run(const DeviceCode& code, std::vector<Outcome>& outcomes) {
  // Once one container with kernels runs an image, others that run it tell no more.
  std::set<std::pair<Verdict, ImageName>> confirmed;
  for (auto& outcome : outcomes) {
    if (!outcome.counts()) continue;
    const bool does_load = loads(outcome.verdict);
    if (does_load && confirmed.contains({outcome.verdict, outcome.image->name})) continue;
    if (!code.is_needed(*outcome.container)) {
      outcome.excuse = Excuse::nothing_to_run;
    } else if (does_load) {
      confirmed.emplace(outcome.verdict, outcome.image->name);
    }
  }
}

}  // namespace cuda_portable
