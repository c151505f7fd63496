#include "planning/spelling.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "compat/selection.hpp"
#include "embedded/arch_lists_json.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::string cmake_architectures(const Images& images) {
  std::vector<std::string> entries;
  for (const auto& image : images) {
    const bool has_cubin = images.contains(cubin_for(image.sm, image.suffix));
    const bool has_ptx = images.contains(ptx_for(image.sm, image.suffix));
    add_once(entries, architecture_of(image) + (!has_ptx ? "-real" : has_cubin ? "" : "-virtual"));
  }
  return fmt::format("{}", fmt::join(entries, ";"));
}

/// The cubins that both the consumer and the compiler know.
Images accepted_by(const std::string& consumer, const CudaCompiler& compiler) {
  const auto table = nlohmann::json::parse(embedded::arch_lists_json);
  Images accepted;
  for (const auto& name : table.at("accepted").at(consumer)) {
    const auto cubin = ImageName::parse("sm_" + name.get<std::string>());
    if (cubin && compiler.cubins.contains(*cubin)) accepted.insert(*cubin);
  }
  return accepted;
}

/// For a family, the specific code of each member; otherwise the newest plain cubin that runs there.
Images stand_ins_for(const ImageName& cubin, const Images& accepted) {
  Images found;
  for (const auto& other : accepted) {
    if (cubin.suffix == Suffix::family && other.suffix == Suffix::specific && runs_on(cubin, other.sm) == Answer::yes)
      found.insert(other);
    if (cubin.suffix == Suffix::none && other.suffix == Suffix::none && runs_on(other, cubin.sm) == Answer::yes)
      found = {other};
  }
  return found;
}

/// Each item of such a list brings a cubin, and says whether it needs PTX too.
std::map<ImageName, bool> list_items(const BuildPlan& plan, const std::string& consumer,
                                     std::vector<std::string>& notes) {
  const auto accepted = accepted_by(consumer, plan.compiler);
  Images planned;
  for (const auto& image : plan.images) planned.insert(cubin_for(image.sm, image.suffix));
  std::map<ImageName, bool> items;
  for (const auto& cubin : planned) {
    const auto name = architecture_of(cubin);
    const auto family = cubin_for(cubin.sm, Suffix::family);
    bool needs_ptx = plan.images.contains(ptx_for(cubin.sm, cubin.suffix));
    Images spelt{cubin};
    if (!accepted.contains(cubin)) {
      spelt = stand_ins_for(cubin, accepted);
      if (spelt.empty() && cubin.suffix == Suffix::none) {
        needs_ptx = true;
        for (const auto& other : accepted) {
          if (other.suffix == Suffix::none && other.sm < cubin.sm) spelt = {other};
        }
      }
      if (spelt.empty()) throw PlanRefusal("a list for {} cannot ask for {}. Use the format nvcc", consumer, name);
      std::vector<std::string> names;
      for (const auto& other : spelt) names.push_back(architecture_of(other));
      notes.push_back(fmt::format("a list for {} cannot ask for {}, so this one has {} in its place.", consumer, name,
                                  fmt::join(names, " and ")));
    } else if (cubin.suffix == Suffix::none && planned.contains(family) && accepted.contains(family)) {
      spelt.clear();
      notes.push_back(fmt::format(
          "a list for {0} cannot have both {1} and {1}f, so this one lacks the plain PTX of {1}.", consumer, name));
    }
    for (const auto& item : spelt) items[item] |= needs_ptx;
  }
  return items;
}

}  // namespace

std::vector<std::string> image_texts(const Images& images) {
  std::vector<std::string> texts;
  for (const auto& image : images) texts.push_back(image.text());
  return texts;
}

std::vector<std::string> gencode_flags(const Images& images) {
  std::vector<std::string> flags;
  for (const auto& image : images)
    flags.push_back(fmt::format("-gencode=arch=compute_{},code={}", architecture_of(image), image.text()));
  return flags;
}

SpeltPlan spell_plan(const BuildPlan& plan, const std::string& format) {
  if (format == "nvcc") return {fmt::format("{}", fmt::join(gencode_flags(plan.images), " "))};
  if (format == "cudaarchs") return {cmake_architectures(plan.images)};
  const bool is_spack = format == "spack";
  SpeltPlan spelt;
  std::vector<std::string> words;
  for (const auto& [cubin, needs_ptx] : list_items(plan, format, spelt.notes)) {
    auto word = architecture_of(cubin);
    if (!is_spack) word.insert(word.find_last_of("0123456789"), 1, '.');
    words.push_back(word + (needs_ptx && !is_spack ? "+PTX" : ""));
  }
  spelt.text = fmt::format("{}{}", is_spack ? "cuda_arch=" : "", fmt::join(words, is_spack ? "," : ";"));
  return spelt;
}

}  // namespace cuda_portable
