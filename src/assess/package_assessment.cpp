#include "assess/package_assessment.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "compat/package_facts.hpp"
#include "predict/kernel_family.hpp"

namespace cuda_portable {
namespace {

const Policy policy_for_packages{.tolerance = Tolerance::specialised};

/// Lower is better. `predates_gpu` is for a build whose toolkit is older than the GPU's generation, which at best JITs
/// there.
auto rank_of(const PackageStanding& standing, bool predates_gpu = false) {
  // What a newer driver would mend is nearer to running than what has no code.
  const bool lacks_code = std::any_of(standing.shortfalls.begin(), standing.shortfalls.end(), [](const auto& each) {
    return support_with(each.lack) == Support::no && each.lack != Lack::obstacle;
  });
  auto floor = standing.floor ? standing.floor->version : std::nullopt;
  if (!floor && !standing.shortfalls.empty()) floor = standing.shortfalls.front().choice.reason.limit;
  return std::tuple(standing.support, lacks_code, predates_gpu, !floor, floor);
}

/// Judges files that are loaded together.
class FilesJudge {
 public:
  FilesJudge(std::vector<const PackageFile*> files, const Machine& machine, bool has_compiler = false)
      : files_(std::move(files)), sm_(machine.sm), has_compiler_(has_compiler) {
    for (const auto* file : files_) {
      for (const auto& part : file->parts) {
        const auto& standing = standings_[&part] = part.outlook->on(machine);
        (standing.is_data ? kernels_as_data_ : other_kernels_) += part.kernels;
        if (!is_for_this_gpu(part)) continue;
        for (const auto& [family, hashes] : part.families) suppliers_.emplace(base_of_family(family), &part);
      }
    }
    for (const auto* file : files_) {
      if (has_own_code_for_this_gpu(*file)) serving_.insert(file);
    }
  }

  [[nodiscard]] PackageStanding standing() const {
    PackageStanding standing;
    for (const auto* file : files_) {
      for (const auto& part : file->parts) {
        const auto& floor = standings_.at(&part).floor;
        if (floor && file->role == FileRole::required && !is_side_data(part)) standing.raise_floor(*floor);
      }
      for (auto& [lack, shortfall] : shortfalls_of(*file)) standing.add(std::move(shortfall));
    }
    return standing;
  }

 private:
  [[nodiscard]] bool is_for_this_gpu(const CodePart& part) const {
    const auto fit = standings_.at(&part).fit;
    return !part.images.empty() && (fit == Fit::loads || fit == Fit::blocked || fit == Fit::in_doubt);
  }

  /// Kernels that are kept as data are general code if they are built for several generations, or are most of all.
  [[nodiscard]] bool is_side_data(const CodePart& part) const {
    const bool has_several = std::any_of(part.images.begin(), part.images.end(), [&](const ImageName& image) {
      return image.sm / 10 != part.images.begin()->sm / 10;
    });
    const bool is_portable = std::any_of(part.images.begin(), part.images.end(),
                                         [](const ImageName& image) { return image.is_plain_ptx(); });
    return standings_.at(&part).is_data &&
           (part.is_of_vendor() || !(has_several || (is_portable && kernels_as_data_ > other_kernels_)));
  }

  [[nodiscard]] bool skips_this_gpu(const CodePart& part) const {
    return std::any_of(part.images.begin(), part.images.end(), [&](const ImageName& image) { return image.sm > sm_; });
  }

  /// Kernels for named GPUs. If their build leaves this one out between others, other kernels must take over.
  [[nodiscard]] bool is_for_named_gpus(const CodePart& part) const {
    if (part.kernels_naming_gpus == 0) return false;
    if (!skips_this_gpu(part)) return part.kernels_naming_gpus == part.kernels;
    return std::any_of(part.families.begin(), part.families.end(),
                       [&](const auto& family) { return is_variant(part, family.first); });
  }

  /// NVIDIA's static libraries reach further back than most programs, and many of their kernels have plain names. So
  /// where one is linked in, what loads must be a fair share of the families.
  [[nodiscard]] bool has_own_code_for_this_gpu(const PackageFile& file) const {
    std::size_t all = 0;
    std::size_t serving = 0;
    bool links_vendor = false;
    for (const auto& part : file.parts) {
      const auto families = std::max<std::size_t>(part.families.size(), 1);
      all += families;
      serving += is_for_this_gpu(part) && !is_side_data(part) ? families : 0;
      links_vendor |= !file.is_vendor_library && part.is_of_vendor();
    }
    return serving > (links_vendor ? all / 3 : 0);
  }

  [[nodiscard]] bool has_code_for_this_gpu(const PackageFile& file) const { return serving_.contains(&file); }

  /// Neither a library of NVIDIA's that came along, nor a few stored cubins, make up for the package's own code.
  [[nodiscard]] bool has_general_code_beside(const PackageFile& file) const {
    if (has_code_for_this_gpu(file) || (file.is_store && has_compiler_)) return true;
    return !file.is_vendor_library && std::any_of(files_.begin(), files_.end(), [&](const PackageFile* other) {
      return other->role == FileRole::required && (file.is_store || !(other->is_store || other->is_vendor_library)) &&
             has_code_for_this_gpu(*other);
    });
  }

  /// Two instances of one template that were both built for an older GPU are two kernels, and not two builds of one;
  /// unless the build skips this GPU on purpose, as its images for later ones show.
  [[nodiscard]] bool is_variant(const CodePart& part, const std::string& family) const {
    const auto [first, last] = suppliers_.equal_range(base_of_family(family));
    return std::any_of(first, last, [&](const auto& supplier) {
      const auto& images = supplier.second->images;
      return skips_this_gpu(part) || part.kernels_naming_gpus == part.kernels ||
             std::none_of(images.begin(), images.end(), [&](const auto& image) { return part.images.contains(image); });
    });
  }

  /// None of it is for this GPU, and most of its kernels say in their names which GPUs they are for.
  [[nodiscard]] bool is_module_for_named_gpus(const PackageFile& file) const {
    std::size_t kernels = 0;
    std::size_t naming = 0;
    for (const auto& part : file.parts) {
      kernels += part.kernels;
      naming += part.kernels_naming_gpus;
    }
    return naming * 2 > kernels && !has_code_for_this_gpu(file);
  }

  /// Whether a store has the very same kernels in a build that does load.
  [[nodiscard]] bool has_loading_twin(const CodePart& part, const std::string& family) const {
    std::unordered_set<std::size_t> loading;
    for (auto [supplier, end] = suppliers_.equal_range(base_of_family(family)); supplier != end; ++supplier) {
      const auto hashes = supplier->second->families.find(family);
      if (standings_.at(supplier->second).fit == Fit::loads && hashes != supplier->second->families.end())
        loading.insert(hashes->second.begin(), hashes->second.end());
    }
    const auto& wanted = part.families.at(family);
    return std::all_of(wanted.begin(), wanted.end(), [&](std::size_t hash) { return loading.contains(hash); });
  }

  [[nodiscard]] std::map<Lack, Shortfall> shortfalls_of(const PackageFile& file) const {
    const bool has_general_code = has_general_code_beside(file);
    const bool is_for_other_gpus = file.is_store || is_module_for_named_gpus(file);
    std::map<Lack, Shortfall> shortfalls;
    bool is_part_specialised = false;
    // `family` is null where the kernels' names were not read.
    const auto add = [&](const CodePart& part, const std::string* family) {
      const auto& [fit, choice, floor, is_data] = standings_.at(&part);
      const bool is_optional = file.role != FileRole::required;
      if ((file.is_store || is_data) && is_for_this_gpu(part) && !is_optional && family != nullptr &&
          has_loading_twin(part, *family))
        return;
      const bool is_specialised =
          is_part_specialised || (fit == Fit::for_older_gpus && family != nullptr && is_variant(part, *family));
      const auto fault = assess(fit, choice, {has_general_code, is_optional, is_specialised}, policy_for_packages);
      if (!fault) return;
      auto& shortfall = shortfalls.try_emplace(fault->lack, Shortfall{*fault, &file, nullptr, choice}).first->second;
      shortfall.images.insert(part.images.begin(), part.images.end());
      if (family == nullptr) return;
      const bool has_others = fault->lack == Lack::specialised && suppliers_.contains(base_of_family(*family));
      (has_others ? shortfall.variants : shortfall.families)[*family] += part.families.at(*family).size();
    };
    for (const auto& part : file.parts) {
      if (standings_.at(&part).fit == Fit::loads || is_side_data(part)) continue;
      is_part_specialised = is_for_other_gpus || part.is_of_vendor() || is_for_named_gpus(part);
      if (part.families.empty()) add(part, nullptr);
      for (const auto& [family, hashes] : part.families) add(part, &family);
    }
    return shortfalls;
  }

  std::vector<const PackageFile*> files_;
  int sm_;
  bool has_compiler_;
  std::size_t kernels_as_data_ = 0;
  std::size_t other_kernels_ = 0;
  std::map<const CodePart*, Standing> standings_;
  std::set<const PackageFile*> serving_;
  std::multimap<std::string, const CodePart*> suppliers_;
};

PackageStanding judge_compiler(const BundledCompiler& compiler, const Machine& machine) {
  PackageStanding standing;
  const auto answer = compiles_for(compiler, machine.sm);
  if (answer != Answer::yes) {
    standing.add({answer == Answer::no ? Fault{Lack::compiler, codes::compiler_lacks_gpu}
                                       : Fault{Lack::compiler_doubt, codes::compiler_unknown},
                  nullptr, &compiler});
    return standing;
  }
  // What it makes is held to the driver as any cubin of its toolkit is.
  const Outlook output{compiler.build, {{machine.sm, {.offer = {{{ImageKind::cubin, machine.sm}}}}}}};
  const auto [fit, choice, floor, is_data] = output.on(machine);
  if (floor) standing.raise_floor(*floor);
  if (const auto fault = assess(fit, choice, {}, policy_for_packages))
    standing.add({*fault, nullptr, &compiler, choice});
  return standing;
}

/// A package with two compilers of one kind takes the one that suits the GPU.
void add_compilers(const PackageCode& package, const Machine& machine, PackageStanding& standing) {
  std::map<std::string, PackageStanding> best;
  for (const auto& compiler : package.compilers) {
    const auto one = judge_compiler(compiler, machine);
    auto& kept = best.try_emplace(compiler.name, one).first->second;
    if (rank_of(one) < rank_of(kept)) kept = one;
  }
  for (auto& [name, one] : best) {
    if (one.floor) standing.raise_floor(*one.floor);
    for (auto& shortfall : one.shortfalls) standing.add(std::move(shortfall));
  }
}

}  // namespace

std::string_view name_of(Support support) {
  constexpr std::array<std::string_view, 4> names{"yes", "limited", "unknown", "no"};
  return names.at(static_cast<std::size_t>(support));
}

Support support_with(Lack lack) {
  if (lack == Lack::specialised || lack == Lack::optional_part) return Support::limited;
  return lack == Lack::doubt || lack == Lack::compiler_doubt || lack == Lack::source ? Support::unknown : Support::no;
}

void PackageStanding::add(Shortfall shortfall) {
  support = std::max(support, support_with(shortfall.lack));
  shortfalls.push_back(std::move(shortfall));
}

void PackageStanding::raise_floor(const Floor& other) {
  // Host code may ask nothing of the driver.
  if (other.version == Version()) return;
  if (!floor) floor.emplace();
  floor->raise_to(other);
}

PackageStanding assess_package(const PackageCode& package, const Machine& machine) {
  const auto toolkits = toolkits_for(machine.sm / 10 * 10);
  const auto rank_alone = [&](std::size_t place) {
    const auto& file = package.files[place];
    return rank_of(FilesJudge({&file}, machine).standing(), toolkits && file.toolkit < toolkits->first);
  };
  std::vector<const PackageFile*> loaded;
  std::vector<const PackageFile*> chosen;
  for (const auto& group : package.alternatives) {
    const auto best = std::min_element(group.begin(), group.end(), [&](std::size_t left, std::size_t right) {
      return rank_alone(left) < rank_alone(right);
    });
    loaded.push_back(&package.files[*best]);
    // A wheel holds copies where it would have links.
    const auto differs = [&](std::size_t other) { return package.files[other].bytes != loaded.back()->bytes; };
    if (std::any_of(group.begin(), group.end(), differs)) chosen.push_back(loaded.back());
  }
  auto standing = FilesJudge(std::move(loaded), machine, !package.compilers.empty()).standing();
  standing.chosen = std::move(chosen);
  add_compilers(package, machine, standing);
  if (package.kind == GpuCode::source && package.compilers.empty() && !package.compiles_to_ptx)
    standing.add({{Lack::source, codes::compiled_at_run_time, Severity::error}});
  return standing;
}

}  // namespace cuda_portable
