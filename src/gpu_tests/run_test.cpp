#include "gpu_tests/run_test.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "device/environment.hpp"
#include "findings/finding.hpp"
#include "gpu_tests/other_gpus.hpp"
#include "gpu_tests/program_run.hpp"
#include "inputs/dependencies.hpp"
#include "support/error.hpp"

namespace cuda_portable {
namespace {

bool fails_under_forced_jit(const DeviceCode& code, const Machine& machine) {
  const auto containers = code.binary().containers();
  return std::any_of(containers.begin(), containers.end(), [&](const Container* container) {
    return container->role != ContainerRole::linked && container->role != ContainerRole::embedded &&
           !loads(judge_container(*container, machine).verdict) && code.has_kernels(*container);
  });
}

class JitRun {
 public:
  explicit JitRun(const ProgramRunner& runner) : runner_(runner), subject_(runner.subject()) {}

  [[nodiscard]] std::vector<Finding> run() const {
    if (auto fault = check_jit_is_possible(subject_, runner_.driver(), runner_.device())) return {std::move(*fault)};
    auto obstacles = subject_.has_kernels() ? find_foreign_obstacles(files_loaded_at_start()) : std::set<std::string>();
    if (obstacles.empty()) {
      auto run = runner_.run({.environment = {{"CUDA_FORCE_PTX_JIT", "1"}}});
      // Only now is it known what the program opens with dlopen.
      if (has_errors(run.findings) && subject_.has_kernels())
        obstacles = find_foreign_obstacles(run.audit.names_of(audit::EventKind::library));
      if (obstacles.empty()) {
        run.findings.insert(run.findings.begin(), note(codes::summary, "JIT was forced with CUDA_FORCE_PTX_JIT=1."));
        if (subject_.has_kernels()) runner_.require_jit_evidence(run);
        return run.findings;
      }
    }
    bool has_hidden_any = false;
    const auto visible = user_ptx_filter(subject_);
    auto run = runner_.run({.answer = [&](ProgramQuestion question, LoaderAudit& /*loader*/) {
      const bool is_changed = question.header.topic == audit::Topic::code && hide_cubins(question.parts, visible);
      has_hidden_any = has_hidden_any || is_changed;
      return is_changed ? pack_code_answer({}, question.parts) : "";
    }});
    if (!has_errors(run.findings) && !has_hidden_any) {
      throw CannotTest(
          fmt::format("the command never loaded the code of {} under our audit module. Give it arguments under which "
                      "it launches those kernels",
                      subject_.name()));
    }
    runner_.require_jit_evidence(run);
    run.findings.insert(run.findings.begin(),
                        note(codes::summary, fmt::format("CUDA_FORCE_PTX_JIT would fail on code that is not yours "
                                                         "({}), so only your cubins are hidden from the driver.",
                                                         fmt::join(obstacles, ", "))));
    return run.findings;
  }

 private:
  /// Whether any of the parts is one of the subject's containers.
  bool hide_cubins(std::vector<std::string>& parts, const ImageFilter& visible) const {
    bool is_changed = false;
    for (const auto& binary : subject_.binaries()) {
      for (const auto* container : binary.code.binary().containers()) {
        for (auto& part : parts) {
          if (part.size() != container->bytes.size() || part != container->bytes.read_all()) continue;
          part = container->repack([&](const Image& image) { return visible(*container, image); });
          is_changed = true;
        }
      }
    }
    return is_changed;
  }

  [[nodiscard]] bool is_part_of_subject(const std::string& path) const {
    return std::any_of(subject_.binaries().begin(), subject_.binaries().end(),
                       [&](const TracedBinary& each) { return is_same_file(each.code.binary().path, path); });
  }

  /// Names the code that CUDA_FORCE_PTX_JIT would break through no fault of the user's.
  [[nodiscard]] std::set<std::string> find_foreign_obstacles(const std::set<std::string>& files) const {
    const auto forced = runner_.driver().machine(runner_.device(), JitMode::force);
    std::set<std::string> obstacles;
    for (const auto& binary : subject_.binaries()) {
      for (const auto& [container, origin] : binary.origins) {
        const bool is_foreign = origin.owner == Owner::imported || !subject_.is_judged(binary, *container);
        if (!is_foreign || container->role == ContainerRole::linked ||
            loads(judge_container(*container, forced).verdict))
          continue;
        if (binary.code.has_kernels(*container))
          obstacles.insert(origin.owner == Owner::vendor ? "statically linked vendor code" : origin.label);
      }
    }
    for (const auto& file : files) {
      if (is_part_of_subject(file) || !find_elf_program(file)) continue;
      try {
        const DeviceCode code(read_binary(file));
        if (fails_under_forced_jit(code, forced)) obstacles.insert(fs::path(file).filename().string());
      } catch (const InputError&) {
        // What we cannot read we cannot vouch for, so it is left alone.
        obstacles.insert(fs::path(file).filename().string());
      }
    }
    return obstacles;
  }

  [[nodiscard]] std::set<std::string> files_loaded_at_start() const {
    std::vector<std::string> roots;
    if (const auto program = find_elf_program(runner_.request().command[0])) roots.push_back(*program);
    for (const auto& binary : subject_.binaries()) {
      if (binary.code.binary().format == "elf") roots.push_back(binary.code.binary().path);
    }
    std::set<std::string> files;
    for (const auto& root : roots) {
      files.insert(fs::absolute(root).string());
      for (const auto& library : find_dependencies(root).found) files.insert(library);
    }
    return files;
  }

  const ProgramRunner& runner_;
  const Subject& subject_;
};

std::vector<Finding> run_plainly(const ProgramRunner& runner) {
  auto run = runner.run({});
  if (auto hidden = find_hidden_jit(runner.subject(), runner.driver(), runner.device()))
    run.findings.push_back(std::move(*hidden));
  append(run.findings, hold_launches_against(runner, run.audit, find_unrehearsed_gpus(runner)));
  return run.findings;
}

}  // namespace

std::optional<std::string> find_elf_program(const std::string& name) {
  auto path = find_program(name);
  try {
    if (path && ElfFile::matches(Region::open(*path).read_at_most(0, 4))) return path;
  } catch (const InputError&) {
    // Running it will give the better message.
  }
  return std::nullopt;
}

std::vector<Finding> test_run(const Subject& subject, const RunRequest& request) {
  reset_jit_environment(false);
  const ProgramRunner runner(subject, request);
  return request.jit ? JitRun(runner).run() : run_plainly(runner);
}

}  // namespace cuda_portable
