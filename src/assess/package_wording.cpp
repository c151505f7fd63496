#include "assess/package_wording.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "compat/container_rules.hpp"
#include "compat/package_facts.hpp"
#include "findings/finding.hpp"
#include "findings/reasons.hpp"
#include "os/files.hpp"
#include "os/platform.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::string path_of(const PackageShortfall& each) {
  const auto& shortfall = *each.shortfall;
  if (shortfall.file != nullptr) return shortfall.file->path;
  if (shortfall.compiler != nullptr) return shortfall.compiler->path;
  return each.package->root != nullptr ? each.package->root->label : "";
}

std::string describe_families(const std::map<std::string, std::size_t>& families, bool verbose) {
  constexpr std::size_t longest_name = 48;
  std::vector<std::pair<std::string, std::size_t>> by_size(families.begin(), families.end());
  std::stable_sort(by_size.begin(), by_size.end(),
                   [](const auto& left, const auto& right) { return left.second > right.second; });
  std::vector<std::string> names;
  for (const auto& [name, count] : by_size)
    names.push_back(name.size() > longest_name && !verbose ? name.substr(0, longest_name) + "..." : name);
  return list_in_words(names, verbose ? names.size() : 2);
}

/// The shortfalls of one file, or of one package's single cubins, on any of the GPUs.
struct FileLine {
  PackageShortfall first;
  std::set<const PackageFile*> files{};
  std::vector<std::string> gpus{};
  std::set<ImageName> images{};
  std::map<std::string, std::size_t> families{};  ///< Weighed: first those that most of the GPUs lack
  std::map<std::string, std::size_t> variants{};

  [[nodiscard]] std::string subject() const {
    std::size_t count = 0;
    for (const auto* file : files) count += file->files;
    return count > 1 ? fmt::format("{} stored images", count) : path_in_package(path_of(first));
  }

  [[nodiscard]] std::string image_names() const {
    std::vector<std::string> names;
    for (const auto& image : images) names.push_back(image.text());
    return fmt::format("{}", fmt::join(names, ", "));
  }
};

std::vector<FileLine> gather_by_file(const std::vector<PackageShortfall>& alike) {
  std::vector<FileLine> lines;
  std::map<const void*, std::size_t> line_of;
  for (const auto& each : alike) {
    const auto* file = each.shortfall->file;
    const bool is_stored_image = file != nullptr && file->is_store && file->soname.empty() && file->needed.empty();
    const void* key = file == nullptr ? static_cast<const void*>(each.shortfall->compiler) : file;
    const auto [entry, is_new] =
        line_of.try_emplace(is_stored_image || key == nullptr ? each.package : key, lines.size());
    auto& line = is_new ? lines.emplace_back(FileLine{each}) : lines[entry->second];
    if (file != nullptr) line.files.insert(file);
    if (!each.shortfall->families.empty() || each.shortfall->variants.empty()) add_once(line.gpus, each.row->gpu.name);
    line.images.insert(each.shortfall->images.begin(), each.shortfall->images.end());
    constexpr std::size_t weight_of_a_gpu = 1U << 20U;
    for (const auto& [family, count] : each.shortfall->families) line.families[family] += weight_of_a_gpu + count;
    for (const auto& [family, count] : each.shortfall->variants) line.variants[family] += count;
  }
  return lines;
}

std::string describe_file_line(const FileLine& line, bool verbose) {
  const auto& shortfall = *line.first.shortfall;
  const auto subject = line.subject();
  const auto kernels = line.families.empty() ? "" : fmt::format(" ({})", describe_families(line.families, verbose));
  const auto reason = explain(shortfall.choice, Machine::of(line.first.row->gpu));
  if (!shortfall.detail.empty()) return fmt::format("{}: {}.", line.first.package->describe(), shortfall.detail);
  switch (shortfall.lack) {
    case Lack::nothing_loads: return fmt::format("{}: only {}.", subject, line.image_names());
    case Lack::hole: return fmt::format("{}: some code is only {}{}.", subject, line.image_names(), kernels);
    case Lack::obstacle:
    case Lack::doubt: return fmt::format("{}: {}.", subject, reason);
    case Lack::compiler:
    case Lack::compiler_doubt: {
      const auto& version = shortfall.compiler->build.toolkit;
      return version ? fmt::format("{}: {} from CUDA {}.", subject, shortfall.compiler->name, version->text())
                     : fmt::format("{} does not state its version.", subject);
    }
    case Lack::specialised:
      if (line.gpus.empty()) {
        return fmt::format("Other GPUs' variants of kernels that do load: {} ({}).", subject,
                           describe_families(line.variants, verbose));
      }
      return fmt::format("Not on {}: {}{}.", list_in_words(line.gpus, verbose ? 99 : 6), subject, kernels);
    default: break;
  }
  const auto& missing = shortfall.file->missing;
  return fmt::format("Not on {}: {}{}.", list_in_words(line.gpus, verbose ? 99 : 6), subject,
                     shortfall.file->role == FileRole::plug_in
                         ? fmt::format(", a plug-in that also lacks {}", list_in_words(missing, 2))
                         : "");
}

std::string suggest_another_build(const Shortfall& shortfall, int sm) {
  const auto toolkit = shortfall.file != nullptr ? shortfall.file->toolkit : shortfall.compiler->build.toolkit;
  const auto range = toolkits_for(sm);
  if (toolkit && range && range->last && *toolkit > *range->last)
    return fmt::format("use a build for CUDA {} or older; later ones have dropped this GPU", range->last->text());
  if (toolkit && range && *toolkit < range->first)
    return fmt::format("use a release with CUDA {} or newer; older ones do not know this GPU", range->first.text());
  return "use a release, or another build, that has code for this GPU";
}

/// The oldest cuda-compat package that is known to work here and to reach the floor.
std::optional<Version> find_compat_package(const Gpu& gpu, const Version& floor) {
  for (const auto& toolkit : facts().toolkits) {
    if (toolkit.driver.on_linux >= floor &&
        can_use_forward_compat(gpu, gpu.driver.value(), toolkit.version).usable == Answer::yes) {
      return toolkit.version;
    }
  }
  return std::nullopt;
}

void add_driver_fixes(Finding& finding, const GpuSupport& row, const Reason& reason) {
  // Enough for everything in the input, so that one update will do.
  const auto floor = std::max(reason.limit, row.floor ? row.floor->version.value_or(Version()) : Version());
  finding.add_fix(floor > Version() ? fmt::format("update the driver to {} or newer", floor.text())
                                    : "update the driver");
  if (!is_mended_by_compat(reason.cause) || !row.gpu.driver) return;
  if (const auto cuda = floor > Version() ? find_compat_package(row.gpu, floor) : std::nullopt) {
    finding.add_fix(fmt::format("or install cuda-compat-{}-{}, and put it on the library path", cuda->major_number(),
                                cuda->minor_number()));
  }
  const auto newest = cuda_of_driver(comparable_driver(row.gpu.sm, *row.gpu.driver));
  const auto range = toolkits_for(row.gpu.sm);
  if (!newest || !range || *newest < range->first) return;
  finding.add_fix(reason.cause == Cause::driver_too_old
                      ? fmt::format("or use a build for CUDA {}", newest->major_number())
                      : fmt::format("or use a build for CUDA {} or older", newest->text()));
}

void add_consumer_fixes(Finding& finding, const PackageShortfall& each) {
  const auto& shortfall = *each.shortfall;
  const auto& reason = shortfall.choice.reason;
  if (shortfall.lack == Lack::gpu_code) {
    finding.add_fix(gpu_code_fix);
  } else if (shortfall.lack == Lack::source) {
    finding.add_fix(
        "give an environment that holds its compiler, or test it with `cuda-portable run --as GPU -- COMMAND`");
  } else if (shortfall.lack == Lack::container) {
    finding.add_fix("update the driver, or use an image for an older CUDA; NVIDIA_DISABLE_REQUIRE=1 starts it anyway");
  } else if (support_with(shortfall.lack) == Support::no && shortfall.lack != Lack::obstacle) {
    finding.add_fix(suggest_another_build(shortfall, each.row->gpu.sm));
  } else if (is_mended_by_compat(reason.cause) || reason.cause == Cause::before_first_driver) {
    // Another package may rule this GPU out whatever the driver.
    if (each.row->floor || shortfall.lack == Lack::doubt) add_driver_fixes(finding, *each.row, reason);
  } else if (reason.cause == Cause::past_last_driver) {
    finding.add_fix(fmt::format("use a driver of branch {} or older", reason.limit.text()));
  } else if (reason.cause == Cause::driver_not_given) {
    finding.add_fix(fmt::format("name the driver, as in --gpu {}@<driver>", each.row->gpu.name));
  } else if (shortfall.lack == Lack::obstacle) {
    finding.add_fix(remedy_outside_the_images(reason.cause, Reader::consumer)
                        .value_or(suggest_another_build(shortfall, each.row->gpu.sm)));
  }
}

std::string headline_of_shortfall(const Shortfall& shortfall, const std::string& who, const std::string& where) {
  switch (shortfall.lack) {
    case Lack::nothing_loads: return fmt::format("there is no code for {} in {}.", where, who);
    case Lack::hole: return fmt::format("part of {} has no code for {}.", who, where);
    case Lack::gpu_code: return fmt::format("{} has no GPU code.", who);
    case Lack::source:
      return fmt::format("{} compiles its kernels when it runs, so its own files do not settle where.", who);
    case Lack::obstacle:
      return fmt::format("{} will not run on {}: {}.", who, where, describe_consequence(shortfall.choice));
    case Lack::compiler: return fmt::format("the compiler in {} does not know {}.", who, where);
    case Lack::doubt: return fmt::format("whether {} runs on {} is unknown.", who, where);
    case Lack::compiler_doubt: return fmt::format("whether the compiler in {} knows {} is unknown.", who, where);
    case Lack::specialised: return fmt::format("Parts of {} are specialised for other GPUs.", who);
    case Lack::container: return fmt::format("a container of {} does not start on {}.", who, where);
    default: break;
  }
  return fmt::format("Optional parts of {} do not load.", who);
}

}  // namespace

std::string path_in_package(const std::string& path) {
  constexpr std::string_view packages = "-packages/";
  if (const auto at = path.rfind(packages); at != std::string::npos) return path.substr(at + packages.size());
  if (const auto at = path.rfind('!'); at != std::string::npos) return path.substr(at + 1);
  // Its folder often tells it from a namesake.
  const auto folder = fs::path(path).parent_path().filename();
  return folder == "lib" || folder == "lib64" ? own_name(path) : path_text(folder / own_name(path));
}

Finding describe_shortfalls(const std::vector<PackageShortfall>& alike, bool verbose) {
  const auto& first = *alike.front().shortfall;
  const bool is_limit = support_with(first.lack) == Support::limited;
  Finding finding{.code = first.code,
                  .severity = first.severity,
                  .gpu = alike.front().row->gpu.name,
                  .file = path_of(alike.front())};
  std::vector<std::string> packages;
  std::vector<std::string> gpus;
  std::vector<std::string> fixes;
  std::map<std::string, std::vector<std::string>> gpus_by_fix;
  for (const auto& each : alike) {
    add_once(packages, each.package->describe());
    auto gpu = each.row->gpu;
    if (first.lack != Lack::obstacle && first.lack != Lack::doubt && first.lack != Lack::container) gpu.driver.reset();
    add_once(gpus, gpu.describe());
    // The other packages usually come with the first.
    if (is_limit || each.package != alike.front().package) continue;
    Finding own;
    add_consumer_fixes(own, each);
    for (const auto& fix : own.fixes) {
      add_once(fixes, fix);
      add_once(gpus_by_fix[fix], each.row->gpu.name);
    }
  }
  for (const auto& fix : fixes) {
    const auto& some = gpus_by_fix.at(fix);
    finding.add_fix(
        some.size() == gpus.size() || gpus.size() == 1 ? fix : fmt::format("{} (for {})", fix, list_in_words(some, 4)));
  }
  finding.headline = headline_of_shortfall(first, list_in_words(packages, verbose ? packages.size() : 2),
                                           list_in_words(gpus, verbose ? gpus.size() : 4));
  if (first.lack == Lack::gpu_code || first.lack == Lack::source) return finding;
  auto lines = gather_by_file(alike);
  const std::size_t most = verbose ? lines.size() : is_limit ? 6 : 2;
  for (const auto& line : lines) {
    if (finding.details.size() < most || lines.size() == most + 1)
      finding.details.push_back(describe_file_line(line, verbose));
    for (const auto& [family, count] : line.families) finding.kernels.push_back(family);
    for (const auto& [family, count] : line.variants) finding.kernels.push_back(family);
  }
  if (lines.size() > most + 1)
    finding.details.push_back(fmt::format("And {} more files; --verbose lists them.", lines.size() - most));
  // Where a whole file fails, its kernels tell nothing more.
  if (first.lack != Lack::hole && first.lack != Lack::specialised) finding.kernels.clear();
  return finding;
}

std::vector<Finding> describe_package(const Package& package, std::size_t index, std::span<const GpuSupport> rows) {
  std::vector<Finding> findings;
  std::map<std::string, std::vector<std::string>> gpus_by_build;
  for (const auto& row : rows) {
    if (row.standings[index].support > Support::limited) continue;
    for (const auto* file : row.standings[index].chosen) {
      if (!file->is_vendor_library) add_once(gpus_by_build[file->path], row.gpu.name);
    }
  }
  if (!gpus_by_build.empty()) {
    auto& finding = findings.emplace_back(
        Finding{codes::alternative_builds, Severity::note,
                fmt::format("{} has several builds of a library, and picks one. The oldest that serves each GPU:",
                            package.describe())});
    for (const auto& [path, gpus] : gpus_by_build)
      finding.details.push_back(fmt::format("{}: {}.", path_in_package(path), list_in_words(gpus, 6)));
  }
  if (package.code.kind == GpuCode::source && (!package.code.compilers.empty() || package.code.compiles_to_ptx)) {
    findings.push_back(
        {.code = codes::compiled_at_run_time,
         .headline = fmt::format(
             "{} compiles kernels when it runs, so only its compiler was judged. `cuda-portable run --as` tests them.",
             package.describe())});
  }
  if (const auto& names = package.requirements_not_judged; !names.empty()) {
    findings.push_back({codes::requirement_not_judged, Severity::note,
                        fmt::format("{} requires GPU code that was not judged: {}. To judge all that pip would "
                                    "install, give --resolve and its name.",
                                    package.describe(), list_in_words(names, names.size()))});
  }
  return findings;
}

}  // namespace cuda_portable
