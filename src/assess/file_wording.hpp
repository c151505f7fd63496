// Puts the faults of one file into words.
#pragma once

#include "assess/assess.hpp"
#include "assess/examinee.hpp"
#include "findings/outcomes.hpp"

namespace cuda_portable {

/// Of many containers that hold the same images and fail alike, it tells of one and counts the rest.
void add_outcomes(Finding& finding, const std::vector<LabelledOutcome>& outcomes, const Policy& policy);

/// One finding for the outcomes that share this fault. There are none where it concerns the whole file.
Finding word_fault(const Fault& fault, const std::vector<const Outcome*>& outcomes, const Examinee& examinee,
                   const Gpu& gpu, const Prediction& prediction, const Policy& policy);

}  // namespace cuda_portable
