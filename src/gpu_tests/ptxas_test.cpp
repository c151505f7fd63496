#include "gpu_tests/ptxas_test.hpp"

#include <algorithm>

#include "compat/errors.hpp"
#include "findings/finding.hpp"
#include "os/parallel.hpp"
#include "os/process.hpp"
#include "os/progress.hpp"
#include "os/scratch.hpp"
#include "planned/coverage.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

enum class Effort {
  parse,     ///< Finds what a GPU does not support: instructions, functions, parameter sizes
  assemble,  ///< Without optimising. Also finds too much shared or constant data, and functions that nothing defines
  optimise,  ///< As the driver does
};

struct AssemblyJob {
  int sm = 0;
  TracedOutcome source;
  ProcessResult result;
  std::string output;
  Effort effort = Effort::optimise;
};

std::string locate_ptxas(const Subject& subject, const std::string& given) {
  if (!given.empty()) {
    if (const auto found = find_program(given)) return *found;
    throw CannotTest(fmt::format("there is no ptxas at {}", given));
  }
  for (const auto& name : {subject.plan() ? subject.plan()->ptxas : std::string(), std::string("ptxas")}) {
    if (const auto found = name.empty() ? std::nullopt : find_program(name)) return *found;
  }
  throw CannotTest("no ptxas was found in the build's toolkit or on PATH");
}

std::set<int> ask_ptxas_for_gpus(const std::string& ptxas, const fs::path& folder) {
  std::set<int> known;
  for (const auto& word : split(run_captured({ptxas, "--help"}, folder / "help").second, "',. \n")) {
    const auto name = ImageName::parse(word);
    if (name && name->kind == ImageKind::cubin && name->suffix == Suffix::none) known.insert(name->sm);
  }
  if (known.empty()) throw CannotTest(fmt::format("{} --help names no GPU", ptxas));
  return known;
}

/// The first GPU of each generation that would JIT an image, any declared GPU that would, and the newest.
std::vector<AssemblyJob> plan_assembly(const Subject& subject, const std::set<int>& known) {
  std::set<int> always{*known.rbegin()};
  // Numeric order is not age: Rubin is 10.7.
  const Architecture* newest = nullptr;
  for (const auto& row : facts().architectures) {
    if (known.contains(row.sm) && (newest == nullptr || row.first_driver >= newest->first_driver)) newest = &row;
  }
  if (newest != nullptr) always.insert(newest->sm);
  if (subject.plan()) {
    for (const auto& planned : subject.plan()->gpus) always.insert(planned.gpu.sm);
  }
  std::vector<AssemblyJob> jobs;
  std::set<std::pair<const Image*, int>> covered;
  for (const int sm : known) {
    Machine machine;
    machine.sm = sm;
    for (auto& traced : judge_subject(subject, machine)) {
      const auto* image = traced.outcome.image;
      if (traced.outcome.verdict != Verdict::jit || image->name.kind != ImageKind::ptx) continue;
      if (traced.origin().owner == Owner::imported) continue;
      if (covered.emplace(image, sm / 10).second || always.contains(sm))
        jobs.push_back({sm, std::move(traced), {}, {}});
    }
  }
  return jobs;
}

/// Whether the build itself ran ptxas on this PTX, which it did to make a cubin of the same name.
bool was_assembled_by_build(const Container& container, const Image& ptx) {
  const ImageName cubin{ImageKind::cubin, ptx.name.sm, ptx.name.suffix};
  return std::any_of(container.images.begin(), container.images.end(),
                     [&](const Image& image) { return image.name == cubin; });
}

/// The limits that only assembling finds are the same on every GPU, so once for each PTX is enough.
void lower_efforts(std::vector<AssemblyJob>& jobs) {
  std::set<const Image*> seen;
  for (auto left = jobs.size(); left > 0; --left) {
    auto& job = jobs[left - 1];
    const auto& outcome = job.source.outcome;
    const bool is_highest_gpu = seen.insert(outcome.image).second;
    const bool needs_assembly = is_highest_gpu && !was_assembled_by_build(*outcome.container, *outcome.image);
    job.effort = needs_assembly ? Effort::assemble : Effort::parse;
  }
}

void assemble(AssemblyJob& job, const std::string& ptxas, const fs::path& stem) {
  const auto& image = *job.source.outcome.image;
  const auto text = image.unpack();
  const auto input = stem.string() + ".ptx";
  write_file_atomically(input, std::string_view(text).substr(0, text.find('\0')));
  // Given a virtual architecture, ptxas only parses.
  const ImageName target{job.effort == Effort::parse ? ImageKind::ptx : ImageKind::cubin, job.sm, image.name.suffix};
  std::vector<std::string> command{ptxas, "-arch=" + target.text(), input, "-o", stem.string() + ".cubin"};
  if (job.effort == Effort::assemble) command.emplace_back("-O0");
  if (job.source.outcome.container->role == ContainerRole::relocatable) command.emplace_back("--compile-only");
  std::tie(job.result, job.output) = run_captured(std::move(command), stem.string() + ".log");
  fs::remove(input);
}

void assemble_all(const std::vector<AssemblyJob*>& jobs, const std::string& ptxas, const fs::path& folder) {
  Progress progress;
  parallel_for(jobs.size(), [&](std::size_t index) {
    progress.show(fmt::format("Assembling {} of {}", index + 1, jobs.size()));
    assemble(*jobs[index], ptxas, folder / std::to_string(index));
  });
}

/// Only the driver's own way of compiling may refuse PTX, so what a quicker way refused is tried again, on each GPU.
void run_jobs(std::vector<AssemblyJob>& jobs, const std::string& ptxas, const fs::path& folder) {
  std::vector<AssemblyJob*> pending;
  pending.reserve(jobs.size());
  for (auto& job : jobs) pending.push_back(&job);
  assemble_all(pending, ptxas, folder);
  std::set<const Image*> doubted;
  for (const auto& job : jobs) {
    if (!job.result.succeeded() && job.effort != Effort::optimise) doubted.insert(job.source.outcome.image);
  }
  std::erase_if(pending, [&](const AssemblyJob* job) { return !doubted.contains(job->source.outcome.image); });
  for (auto* job : pending) job->effort = Effort::optimise;
  assemble_all(pending, ptxas, folder);
}

}  // namespace

std::vector<Finding> test_ptxas(const Subject& subject, const std::string& ptxas, bool estimate) {
  const auto program = locate_ptxas(subject, ptxas);
  const Scratch scratch;
  auto jobs = plan_assembly(subject, ask_ptxas_for_gpus(program, scratch.path()));
  if (jobs.empty()) throw CannotTest(fmt::format("no GPU that this ptxas knows would JIT {}", subject.name()));
  if (!estimate) lower_efforts(jobs);
  run_jobs(jobs, program, scratch.path());

  std::vector<Finding> findings;
  std::map<int, double> seconds;
  for (const auto& job : jobs) {
    seconds[job.sm] += job.result.seconds;
    if (job.result.succeeded()) continue;
    if (job.output.find("Unsupported .version") != std::string::npos) {
      throw CannotTest(fmt::format("{} is older than the toolkit that wrote this PTX", program));
    }
    auto lines = split(job.output, "\n");
    lines.resize(std::min<std::size_t>(lines.size(), 6));
    lines.insert(lines.begin(), job.source.describe());
    findings.push_back({codes::ptx_invalid,
                        Severity::error,
                        fmt::format("{} will not run on sm_{}, which would JIT {}: {}.", subject.name(), job.sm,
                                    job.source.outcome.image->name.text(), describe_error(invalid_ptx)),
                        lines,
                        {"guard or replace the instructions that ptxas names"}});
  }
  if (!findings.empty()) return findings;
  Finding summary{codes::summary, Severity::note,
                  fmt::format("{}: ptxas accepts the PTX for each GPU generation that would JIT it.", subject.name())};
  for (const auto& [sm, total] : seconds) {
    summary.details.push_back(estimate
                                  ? fmt::format("sm_{}: {:.2f} s, an estimate of the delay at first start", sm, total)
                                  : fmt::format("sm_{}: checked in {:.2f} s", sm, total));
  }
  if (!estimate) {
    summary.details.emplace_back(
        "To estimate the delay at first start, add --estimate or set CUDA_PORTABLE_ESTIMATE_JIT.");
  }
  return {summary};
}

}  // namespace cuda_portable
