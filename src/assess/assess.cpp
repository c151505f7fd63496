#include "assess/assess.hpp"

namespace cuda_portable {

std::optional<Fault> assess(Fit fit, const Choice& choice, const Surroundings& surroundings, const Policy& policy) {
  const bool is_package = policy.tolerance == Tolerance::specialised;
  const bool is_dependency = policy.tolerance == Tolerance::dependency;
  const bool lacks_image = fit != Fit::blocked && fit != Fit::in_doubt;
  if (fit == Fit::loads && choice.verdict == Verdict::jit && policy.jit_use)
    return Fault{Lack::cubin, codes::would_jit, *policy.jit_use};
  if (fit == Fit::loads || fit == Fit::unneeded || (fit == Fit::variant && !is_package)) return std::nullopt;
  if (is_package && surroundings.is_optional) return Fault{Lack::optional_part, codes::optional_part};
  if (fit == Fit::in_doubt) return Fault{Lack::doubt, Code::of(choice.cause()), policy.doubt};
  if (is_package && lacks_image) {
    if (!surroundings.rest_loads) return Fault{Lack::nothing_loads, codes::no_general_code};
    if (fit == Fit::for_older_gpus && !surroundings.is_specialised) return Fault{Lack::hole, codes::no_image};
    return Fault{Lack::specialised, codes::specialised_code};
  }
  if (is_dependency && surroundings.rest_loads && surroundings.is_specialised) return std::nullopt;
  if (is_dependency && (surroundings.rest_loads || surroundings.is_optional))
    return Fault{Lack::optional_part, codes::library_partly_unusable};
  const bool is_tolerated = policy.tolerance == Tolerance::partial && surroundings.rest_loads;
  return Fault{lacks_image ? Lack::hole : Lack::obstacle, Code::of(choice.cause()),
               is_tolerated ? Severity::warning : Severity::error};
}

std::vector<std::pair<Fault, const Outcome*>> assess(const Prediction& prediction, bool is_optional,
                                                     const Policy& policy) {
  if (const auto& failure = prediction.host_failure)
    return {{assess(Fit::blocked, *failure, {}, policy).value(), nullptr}};
  std::vector<std::pair<Fault, const Outcome*>> faults;
  for (const auto& outcome : prediction.outcomes) {
    const auto fault =
        assess(fit_of(outcome, prediction.machine), outcome,
               {prediction.verdict == Verdict::partial, is_optional, is_suffixed(*outcome.container)}, policy);
    if (fault && !(fault->lack == Lack::cubin && policy.jit_is_planned.contains(prediction.machine.sm)))
      faults.emplace_back(*fault, &outcome);
  }
  if (!faults.empty() || !policy.requires_general_code || prediction.outcomes.empty() || loads(prediction.verdict))
    return faults;
  if (prediction.verdict == Verdict::fail) return {{{Lack::nothing_loads, codes::only_scoped_code}, nullptr}};
  return {{{Lack::doubt, codes::image_unreadable, policy.doubt}, nullptr}};
}

}  // namespace cuda_portable
