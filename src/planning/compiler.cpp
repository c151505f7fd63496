#include "planning/compiler.hpp"

#include <fmt/ranges.h>

#include <map>
#include <nlohmann/json.hpp>

#include "compat/selection.hpp"
#include "embedded/architectures_json.hpp"

namespace cuda_portable {
namespace {

/// A text of data/architectures.json; empty where it has none.
std::string architecture_fact(int sm, const char* key) {
  static const auto table = nlohmann::json::parse(embedded::architectures_json);
  for (const auto& row : table.at("architectures")) {
    if (row.at("cc") == dotted_capability(sm)) return row.value(key, "");
  }
  return "";
}

[[noreturn]] void refuse_unbuildable(const CudaCompiler& compiler, const std::string& name, int sm) {
  const auto& toolkit = compiler.toolkit.text();
  const auto gpu = fmt::format("{} ({})", name, dotted_capability(sm));
  const auto first = Version::parse(architecture_fact(sm, "first_toolkit"));
  const auto last = Version::parse(architecture_fact(sm, "last_toolkit"));
  if (!first) {
    throw PlanRefusal("unknown GPU {}: it is neither in our tables nor known to CUDA {}, which builds for {}", gpu,
                      toolkit, fmt::join(compiler.capabilities(), " "));
  }
  if (last && compiler.toolkit > *last)
    throw PlanRefusal("{} is too old for CUDA {}. Build with CUDA {} or older, or drop this GPU", gpu, toolkit,
                      last->text());
  throw PlanRefusal(
      "{} is {} CUDA {}. The first toolkit that builds for it is CUDA {}. To rely on JIT knowingly, name an older GPU "
      "in its place",
      gpu, compiler.toolkit < *first ? "too new for" : "not listed by this nvcc of", toolkit, first->text());
}

}  // namespace

std::string architecture_of(const ImageName& image) {
  const auto text = image.text();
  return text.substr(text.find('_') + 1);
}

std::vector<ImageName> images_named_in(std::string_view text) {
  std::vector<ImageName> images;
  while (!text.empty()) {
    const auto length = std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_"), text.size());
    if (const auto image = ImageName::parse(text.substr(0, length))) images.push_back(*image);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return images;
}

std::optional<CudaCompiler> CudaCompiler::of_answers(std::string_view version, std::string_view codes,
                                                     std::string_view help) {
  constexpr std::string_view lead = "release ";
  const auto at = version.find(lead);
  if (at == std::string_view::npos) return std::nullopt;
  version.remove_prefix(at + lead.size());
  const auto toolkit = Version::parse(version.substr(0, version.find_first_not_of("0123456789.")));
  if (!toolkit) return std::nullopt;
  const auto listed = images_named_in(codes);
  CudaCompiler compiler{*toolkit, {listed.begin(), listed.end()}};
  // The suffixes show only in the help, whose examples also name capabilities that are gone.
  for (const auto& image : images_named_in(help)) {
    if (image.kind == ImageKind::cubin && compiler.cubins.contains(cubin_for(image.sm))) compiler.cubins.insert(image);
  }
  return compiler;
}

CudaCompiler CudaCompiler::for_every_known_gpu() {
  CudaCompiler compiler{facts().toolkits.back().version, {}};
  for (const auto& row : facts().architectures) {
    compiler.cubins.insert(cubin_for(row.sm));
    if (!architecture_fact(row.sm, "a_from").empty()) compiler.cubins.insert(cubin_for(row.sm, Suffix::specific));
    if (!architecture_fact(row.sm, "f_from").empty()) compiler.cubins.insert(cubin_for(row.sm, Suffix::family));
  }
  return compiler;
}

std::vector<int> CudaCompiler::capabilities() const {
  std::vector<int> all;
  for (const auto& cubin : cubins) {
    if (cubin.suffix == Suffix::none) all.push_back(cubin.sm);
  }
  return all;
}

int CudaCompiler::own_number(int sm) const {
  const auto* row = facts().architecture(sm);
  const bool is_renumbered =
      row != nullptr && !cubins.contains(cubin_for(sm)) && cubins.contains(cubin_for(row->same_as));
  return is_renumbered ? row->same_as : sm;
}

int CudaCompiler::capability_to_build(const std::string& gpu_name, int sm) const {
  if (cubins.contains(cubin_for(sm))) return sm;
  auto plain = cubins;
  std::erase_if(plain, [](const ImageName& cubin) { return cubin.suffix != Suffix::none; });
  const auto older = pick_image(plain, sm);
  if (!older || facts().architecture(sm) == nullptr) refuse_unbuildable(*this, gpu_name, sm);
  return older->sm;
}

void CudaCompiler::require(const ImageName& cubin) const {
  if (cubins.contains(cubin)) return;
  const auto first = architecture_fact(cubin.sm, cubin.suffix == Suffix::family ? "f_from" : "a_from");
  throw PlanRefusal("CUDA {} does not build {}. {}", toolkit.text(), architecture_of(cubin),
                    first.empty() ? "No toolkit that we know has it" : "The first toolkit that does is CUDA " + first);
}

bool is_discrete(int sm) { return architecture_fact(sm, "kind") == "discrete"; }

std::optional<ImageName> pick_image(const Images& images, int sm) {
  std::optional<ImageName> best;
  for (const auto& image : images) {
    if (runs_on(image, sm) == Answer::yes && (!best || best->kind == image.kind)) best = image;
  }
  return best;
}

}  // namespace cuda_portable
