#include "findings/outcomes.hpp"

#include <fmt/ranges.h>

#include "os/demangle.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::optional<KernelNames> kernels_concerned(const LabelledOutcome& labelled) {
  const auto& outcome = labelled.outcome;
  return outcome.lost_kernels.empty() ? labelled.code->kernel_names(*outcome.container) : outcome.lost_kernels;
}

/// What it does, and what it is.
std::pair<const char*, const char*> words_for(KernelBody hollow) {
  switch (hollow) {
    case KernelBody::trap_only: return {"only traps", "trap-only"};
    case KernelBody::prints_only: return {"only prints", "a message"};
    case KernelBody::aborts: return {"only complains and stops", "a message and a trap"};
    default: return {"does nothing", "empty"};
  }
}

}  // namespace

std::string describe_symbols(const KernelNames& symbols, std::string_view noun) {
  constexpr std::size_t most_named = 3;
  constexpr std::size_t longest_name = 80;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(symbols.size(), most_named); ++i) {
    const auto name = short_kernel_name(symbols[i]);
    names.push_back(name.size() > longest_name ? name.substr(0, longest_name) + "..." : name);
  }
  return fmt::format("{}{} {}", count_of(symbols.size(), noun), symbols.size() > most_named ? ", such as" : ":",
                     fmt::join(names, ", "));
}

std::string describe_kernels(const std::optional<KernelNames>& kernels) {
  if (!kernels) return "its kernels cannot be read";
  return kernels->empty() ? "no kernels" : describe_symbols(*kernels, "kernel");
}

std::string LabelledOutcome::describe() const {
  const auto names = kernels_concerned(*this);
  const auto variables = code->lone_variables(*outcome.container);
  const auto kernels = variables.empty() ? describe_kernels(names) : describe_symbols(variables, "device variable");
  const auto images = outcome.container->image_list();
  const auto reason = explain(outcome, machine);
  if (reason.empty()) return fmt::format("{} holds only {} ({}).", label, images, kernels);
  return fmt::format("{} holds {} ({}): {}.", label, images, kernels, reason);
}

void LabelledOutcome::add_to(Finding& finding) const {
  finding.details.push_back(describe());
  if (finding.file.empty()) finding.file = code->binary().path;
  if (const auto kernels = kernels_concerned(*this))
    finding.kernels.insert(finding.kernels.end(), kernels->begin(), kernels->end());
}

Finding failure_finding(const std::string& subject, const Gpu& gpu, const Choice& failure) {
  return {.code = Code::of(failure.cause()),
          .headline = fmt::format("{} will not run on {}: {}.", subject, gpu.describe(), describe_consequence(failure)),
          .gpu = gpu.name,
          .gpu_words = gpu.describe()};
}

Finding no_device_code_finding(const std::string& subject, const std::string& path) {
  return {.code = codes::no_device_code, .headline = subject + " has no device code with kernels.", .file = path};
}

Finding hollow_finding(const HollowKernel& kernel, const std::string& label, Severity severity) {
  const auto [deed, adjective] = words_for(kernel.body);
  const auto elsewhere = kernel.image_with_body ? "but has a body in " + kernel.image_with_body->text()
                                                : "and no other image gives it a body";
  std::vector<std::string> victims;
  for (auto gpu : kernel.users.gpus) {
    gpu.driver.reset();
    victims.push_back(gpu.describe());
  }
  if (kernel.users.is_trailing_ptx) victims.push_back("newer GPUs that JIT " + kernel.image.text());
  return {.code = codes::hollow_kernel,
          .severity = severity,
          .headline = fmt::format("kernel {} is hollow: it {} on {}.", short_kernel_name(kernel.symbol), deed,
                                  fmt::join(victims, ", ")),
          .details = {fmt::format("In {} it is {} in {}, {}.", label, adjective, kernel.image.text(), elsewhere)},
          .gpu = kernel.users.gpus.empty() ? "" : kernel.users.gpus.front().name,
          .kernels = {kernel.symbol}};
}

}  // namespace cuda_portable
