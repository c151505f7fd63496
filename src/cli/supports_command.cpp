#include <fmt/ranges.h>

#include <algorithm>

#include "cli/support_inputs.hpp"
#include "doctor/node.hpp"
#include "report/json_report.hpp"
#include "report/page_report.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::string active_environment() {
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (auto folder = environment_value(variable).value_or(""); !folder.empty()) return folder;
  }
  throw InputError("no virtual or conda environment is active. Give a wheel, a folder or a container image");
}

std::vector<Gpu> gpus_of_this_machine() {
  if (!Driver::probe()) return {};
  const auto node = examine_node("/proc/driver/nvidia");
  std::vector<Gpu> gpus;
  for (const auto& device : node.gpus) {
    if (std::any_of(gpus.begin(), gpus.end(), [&](const Gpu& gpu) { return gpu.sm == device.sm; })) continue;
    const auto product = find_product(device.name);
    auto& gpu =
        gpus.emplace_back(product && product->sm == device.sm ? *product : parse_gpu(dotted_capability(device.sm)));
    if (!gpu.product.empty()) gpu.name = gpu.product;
    gpu.host_cpu = node.cpu;
    // The library's, which is not the kernel's where cuda-compat is in use.
    gpu.driver = node.library_version;
    if (!gpu.driver && node.cuda_version) gpu.driver = branch_of_cuda(*node.cuda_version);
  }
  return gpus;
}

/// The GPUs that were asked about, and one answer for them.
class SupportQuestion {
 public:
  explicit SupportQuestion(const SupportsOptions& options)
      : options_(options), baseline_(options.baseline, options.labels()) {
    named_ = options.named_gpus();
    gpus_ = named_.empty() ? gpus_of_this_machine() : named_;
    if (options.format == "html") grid_ = recent_driver_branches();
  }

  [[nodiscard]] bool has_gpus() const { return !gpus_.empty(); }
  [[nodiscard]] const SupportReport& report() const { return *report_; }

  /// `fill` adds the input.
  void answer(const std::function<void(SupportInputs&)>& fill) {
    const auto asked = has_gpus() ? gpus_ : known_gpus();
    auto scope = SketchScope::of(asked);
    scope.has_old_drivers |= !grid_.empty();
    auto inputs = std::make_unique<SupportInputs>(options_.inputs, scope);
    fill(*inputs);
    auto packages = arrange_packages(inputs->contents, inputs->tree, options_.policy);
    CapabilityEvidence evidence;
    for (const auto& package : packages) {
      for (const auto& file : package.code.files) {
        for (const auto& part : file.parts) {
          for (const auto& image : part.images) evidence.add(image.sm);
        }
      }
    }
    evidence.require_known(named_);
    const bool has_none = std::all_of(packages.begin(), packages.end(),
                                      [](const Package& each) { return each.code.kind == GpuCode::none; });
    report_.emplace(
        std::move(packages), asked,
        SupportReport::Settings{options_.verbose, !has_gpus(), inputs->tree.gaps.hide_code(has_none), grid_},
        baseline_);
    inputs_ = std::move(inputs);
  }

  [[nodiscard]] int print(const std::string& subject, const Search* search = nullptr) const {
    auto context = finish_gate(options_, inputs_->tree.gaps, baseline_);
    if (!subject.empty()) context.subject = subject;
    if (has_gpus()) context.code_use = measure_use(inputs_->contents, gpus_);
    if (options_.format == "json") {
      fmt::print("{}", supports_as_json(*report_, context, search));
    } else if (options_.format == "html") {
      fmt::print("{}", supports_as_html(*report_, context));
    } else {
      print_summary(options_.each ? summarise_each(*report_, context) : summarise(*report_, context), options_,
                    context);
    }
    return exit_code_of_gate(report_->passes(), context);
  }

 private:
  const SupportsOptions& options_;
  Baseline baseline_;
  std::vector<Gpu> named_;
  std::vector<Gpu> gpus_;
  std::vector<Version> grid_;
  std::unique_ptr<SupportInputs> inputs_;
  std::optional<SupportReport> report_;
};

std::string as_requirement(const std::string& text) {
  if (trim(text).empty() || trim(text).starts_with('-'))
    throw InputError("'{}' is not a requirement such as torch or 'torch<2.9'", text);
  return text;
}

int find_release(const SupportsOptions& options, SupportQuestion& question) {
  if (!question.has_gpus()) throw InputError("--find needs GPUs: give --gpu or --preset");
  const Pip pip;
  const auto newest = pip.resolve({"--no-deps", as_requirement(options.find)}).front();
  auto versions = pip.versions_of(newest.name);
  versions.erase(versions.begin(), std::find(versions.begin(), versions.end(), newest.version));
  if (versions.empty()) versions.push_back(newest.version);
  std::map<std::size_t, std::vector<ResolvedWheel>> resolved;
  std::map<std::size_t, std::string> causes;
  bool has_seen_gpu_code = false;
  const auto judge = [&](const std::vector<ResolvedWheel>& wheels) {
    question.answer([&](SupportInputs& inputs) { inputs.add_resolved(pip, wheels); });
  };
  const auto fails = [&] {
    const auto& rows = question.report().rows();
    return !question.report().passes() &&
           std::any_of(rows.begin(), rows.end(), [](const GpuSupport& row) { return row.support == Support::no; });
  };
  const auto try_release = [&](std::size_t place) {
    const auto pin = newest.name + "==" + versions[place];
    try {
      // What its own wheel rules out needs no download of its requirements.
      judge(resolved[place] = place == 0 ? std::vector{newest} : pip.resolve({"--no-deps", options.find, pin}));
      if (!fails()) judge(resolved[place] = pip.resolve({options.find, pin}));
    } catch (const PipFailure& failure) {
      causes[place] = failure.what();
      return Trial::too_old;
    }
    const auto& report = question.report();
    const bool has_gpu_code = std::any_of(report.packages().begin(), report.packages().end(),
                                          [](const Package& each) { return each.code.kind != GpuCode::none; });
    has_seen_gpu_code |= has_gpu_code;
    if (report.passes() && has_gpu_code == has_seen_gpu_code) return Trial::runs;
    const auto findings = report.causes();
    causes[place] = report.passes() || !has_errors(findings) ? report.answer() : findings.front().headline;
    return report.passes() || report.predates_a_gpu() ? Trial::too_old : Trial::too_new;
  };
  const auto found = search_releases(versions.size(), try_release);
  judge(found ? resolved.at(*found) : resolved.at(0));

  Search search;
  if (found) search.found = newest.name + "==" + versions[*found];
  for (const auto& package : question.report().packages()) {
    if (found && normal_package_name(package.id.name) != normal_package_name(newest.name))
      search.requirements.push_back(package.id.name + "==" + package.id.version);
  }
  for (const auto& [place, cause] : causes) {
    if (place < found.value_or(versions.size()))
      search.rejected.emplace_back(newest.name + " " + versions[place], cause);
  }
  if (options.format != "text")
    return std::max(question.print(found ? search.found : newest.pin(), &search), found ? 0 : 1);
  fmt::print("{}\n",
             printable(found ? search.found
                             : fmt::format("No release of {} was found that runs on these GPUs.", newest.name)));
  if (found) fmt::print("  {}\n", printable(question.report().answer()));
  if (!search.requirements.empty())
    fmt::print("  With {}.\n", printable(fmt::format("{}", fmt::join(search.requirements, ", "))));
  for (const auto& [release, cause] : search.rejected) fmt::print("Not {}: {}\n", printable(release), printable(cause));
  if (const auto passed = found.value_or(versions.size()) - search.rejected.size(); passed > 0)
    fmt::print("Not tried: {}, which these causes rule out too.\n", count_of(passed, "release"));
  return found ? exit_fine : exit_finding;
}

}  // namespace

int supports_command(const SupportsOptions& given) {
  auto options = given;
  std::vector<std::string> for_pip;
  auto subjects = options.paths;
  for (const auto& requirement : options.requirements)
    for_pip.push_back(subjects.emplace_back(as_requirement(requirement)));
  for (const auto& file : options.requirement_files) for_pip.insert(for_pip.end(), {"-r", subjects.emplace_back(file)});
  if (subjects.empty() && options.find.empty()) options.paths.push_back(active_environment());
  SupportQuestion question(options);
  if (!options.find.empty()) return find_release(options, question);
  question.answer([&](SupportInputs& inputs) {
    inputs.add_paths(options.paths);
    if (for_pip.empty()) return;
    const Pip pip;
    inputs.add_resolved(pip, pip.resolve(for_pip));
  });
  return question.print(for_pip.empty() ? "" : list_in_words(subjects, 2));
}

}  // namespace cuda_portable
