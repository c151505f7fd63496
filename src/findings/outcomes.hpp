// Findings made from a prediction's outcomes, for every command alike.
#pragma once

#include "findings/finding.hpp"
#include "findings/reasons.hpp"
#include "predict/hollow.hpp"
#include "predict/prediction.hpp"

namespace cuda_portable {

/// "3 kernels, such as reduce_rows<float>"
std::string describe_symbols(const KernelNames& symbols, std::string_view noun);
std::string describe_kernels(const std::optional<KernelNames>& kernels);

/// An outcome, with what is needed to speak of it.
struct LabelledOutcome {
  const DeviceCode* code = nullptr;
  Outcome outcome;
  std::string label;  ///< "libsolver.a(reduce.cu.o)"
  Machine machine;

  /// "libsolver.a(reduce.cu.o) holds only sm_80 (3 kernels, such as reduce_rows<float>)."
  [[nodiscard]] std::string describe() const;
  /// Adds that sentence, the kernels and the file to a finding.
  void add_to(Finding& finding) const;
};

/// "app will not run on T4 (7.5): error 209, no kernel image is available."
Finding failure_finding(const std::string& subject, const Gpu& gpu, const Choice& failure);
Finding no_device_code_finding(const std::string& subject, const std::string& path);
Finding hollow_finding(const HollowKernel& kernel, const std::string& label, Severity severity);

}  // namespace cuda_portable
