#pragma once

#include "findings/outcomes.hpp"
#include "planned/subject.hpp"
#include "predict/prediction.hpp"

namespace cuda_portable {

struct TracedOutcome : LabelledOutcome {
  const TracedBinary* binary = nullptr;

  [[nodiscard]] const Origin& origin() const { return binary->origins.at(outcome.container); }
};

/// What the plan says of one binary's containers on a GPU of this capability. It refers to both arguments.
Premises premises_of(const Subject& subject, const TracedBinary& binary, int sm);

/// The outcomes that the subject answers for on this machine: those that are not excused.
std::vector<TracedOutcome> judge_subject(const Subject& subject, const Machine& machine,
                                         const ImageFilter& visible = {});

/// The change to the project that gives this origin an image for each of the plan's GPUs.
std::string coverage_fix(const Plan& plan, const Origin& origin);

}  // namespace cuda_portable
