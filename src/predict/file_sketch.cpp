#include "predict/file_sketch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compat/libraries.hpp"
#include "compat/package_facts.hpp"
#include "os/parallel.hpp"
#include "os/patterns.hpp"
#include "predict/kernel_family.hpp"
#include "predict/links.hpp"

namespace cuda_portable {
namespace {

/// Gives nothing where no image can be read.
std::optional<CodePart> read_families(const DeviceCode& code, const Container& container) {
  if (container.smallest_image() == nullptr || !container.smallest_image()->is_readable()) return std::nullopt;
  CodePart kernels;
  const auto add = [&](const Image& image) {
    for (const auto& symbol : code.peek_at_kernel_names(image)) {
      if (is_placeholder_kernel(symbol)) continue;
      const auto plain = without_architectures(symbol);
      if (plain.size() != symbol.size()) ++kernels.kernels_naming_gpus;
      ++kernels.kernels;
      kernels.families[kernel_family(symbol)].push_back(std::hash<std::string>()(plain));
    }
  };
  // One image tells the families, unless the kernels were compiled out of it.
  add(*container.smallest_image());
  for (const auto& image : container.images) {
    if (kernels.families.empty() && &image != container.smallest_image()) add(image);
  }
  return kernels;
}

bool is_stored_code(const DeviceCode& code) {
  const auto& binary = code.binary();
  if (binary.format == "cubin" || binary.format == "ptx") return true;
  if (binary.format != "fatbin") return !code.is_vendor_library() && !code.has_registered_kernels();
  const auto containers = binary.containers();
  return std::none_of(containers.begin(), containers.end(),
                      [](const Container* container) { return is_for_several_generations(*container); });
}

FileSketch describe_sketched_file(const DeviceCode& code) {
  const auto& binary = code.binary();
  FileSketch file{
      .path = binary.path,
      .bytes = binary.device_code_bytes(),
      .has_kernels = code.has_kernels(),
      .is_vendor_library = code.is_vendor_library(),
      .is_link_input = binary.format == "archive" || binary.path.ends_with(".o") || binary.path.ends_with(".obj"),
      .is_store = code.has_kernels() && is_stored_code(code),
      .soname = binary.dynamic.soname,
      .needed = binary.dynamic.needed};
  for (const auto& object : binary.objects) {
    if (!object.containers.empty() || binary.objects.size() == 1)
      file.toolkit = std::max(file.toolkit, code.build(object).toolkit);
  }
  return file;
}

Placement place_outcome(const DeviceCode& code, Outcome outcome, const Machine& machine, bool with_parameters) {
  const bool is_data = outcome.excuse == Excuse::data && !code.is_vendor_library();
  if (is_data) outcome.excuse = Excuse::none;
  Placement placement{fit_of(outcome, machine), static_cast<const Choice&>(outcome), {}, {}, is_data};
  if (outcome.awaits_link) {
    placement.offer = {{{ImageKind::cubin, machine.sm}}};
  } else if (placement.fit == Fit::loads || placement.fit == Fit::in_doubt) {
    const auto* holder = outcome.container;
    for (const auto& group : code.link_groups()) {
      const auto is_chosen = [&](const Image& image) { return &image == outcome.image; };
      if (std::any_of(group.linked->images.begin(), group.linked->images.end(), is_chosen)) holder = group.linked;
    }
    for (const auto& image : holder->images) {
      if (image.name.kind == ImageKind::other || runs_on(image.name, machine.sm) != Answer::no)
        placement.offer.push_back(candidate_of(image));
    }
    if (with_parameters && !is_data && loads(outcome.verdict)) placement.parameters = parameter_floor(code, outcome);
  }
  return placement;
}

/// The same for containers whose outlooks are the same.
std::string likeness_of(const Outlook& outlook) {
  const auto& build = outlook.build;
  auto text = fmt::format("{} {} {} {} {}", build.toolkit.value_or(Version()).text(), build.cpu, build.is_windows,
                          build.imports.cause.name, build.link_fault.library);
  for (const auto& [sm, placement] : outlook.placements) {
    fmt::format_to(std::back_inserter(text), "|{} {} {} {}", placement.is_data, static_cast<int>(placement.fit),
                   static_cast<int>(placement.choice.cause()), placement.parameters.version != Version());
    for (const auto& each : placement.offer)
      fmt::format_to(std::back_inserter(text), " {}{}{:d}{:d}{:d}", each.name.text(), each.ptx_version.text(),
                     each.is_zstd, each.is_understood, each.is_concatenated);
  }
  return text;
}

}  // namespace

Standing Outlook::on(const Machine& given) const {
  const auto machine = build.is_windows ? given.on_windows() : given;
  if (placements.empty()) {
    const auto failure = find_host_failure(build, machine);
    return failure ? Standing{Fit::blocked, *failure} : Standing{Fit::unneeded, {}, floor_of_host_code(build)};
  }
  const auto& placement = placements.at(machine.sm);
  Standing standing{placement.fit, placement.choice, {}, placement.is_data};
  if (placement.offer.empty()) return standing;
  auto& choice = standing.choice;
  choice = judge_images(placement.offer, build, machine);
  if (loads(choice.verdict)) choice = hold_driver_to(placement.parameters, machine).value_or(choice);
  if (loads(choice.verdict))
    standing.floor = driver_floor(build, placement.offer.at(choice.candidate.value()), machine.sm);
  standing.fit = loads(choice.verdict)                ? Fit::loads
                 : choice.cause() == Cause::no_image  ? Fit::for_older_gpus
                 : choice.verdict == Verdict::unknown ? Fit::in_doubt
                                                      : Fit::blocked;
  return standing;
}

bool SketchScope::covers(const SketchScope& other) const {
  return (has_old_drivers || !other.has_old_drivers) &&
         std::includes(capabilities.begin(), capabilities.end(), other.capabilities.begin(), other.capabilities.end());
}

bool CodePart::is_of_vendor() const {
  return !families.empty() && std::all_of(families.begin(), families.end(), [](const auto& family) {
    return matches_any(family.first, package_facts().vendor_families);
  });
}

void CodePart::add_kernels(const CodePart& more) {
  bytes += more.bytes;
  kernels += more.kernels;
  kernels_naming_gpus += more.kernels_naming_gpus;
  for (const auto& [family, hashes] : more.families)
    families[family].insert(families[family].end(), hashes.begin(), hashes.end());
}

SketchScope SketchScope::of(const std::vector<Gpu>& gpus) {
  SketchScope scope;
  for (const auto& gpu : gpus) {
    scope.capabilities.insert(gpu.sm);
    const auto machine = Machine::of(gpu);
    scope.has_old_drivers |=
        hold_driver_to(feature_floor("large_parameters", machine.is_windows, {}), machine).has_value();
  }
  return scope;
}

Sketcher::Outlooks Sketcher::predict_everywhere(const DeviceCode& code, BytesByUsers& use) {
  std::map<const Container*, Outlook> own;
  std::map<const Image*, std::set<int>> users;
  for (const int sm : scope_.capabilities) {
    Machine machine;
    machine.sm = sm;
    for (const auto& outcome : predict(code, machine).outcomes) {
      own[outcome.container].placements[sm] = place_outcome(code, outcome, machine, scope_.has_old_drivers);
      users[outcome.image].insert(sm);
    }
  }
  for (const auto* container : code.binary().containers()) {
    for (const auto& image : container->images) use[users[&image]] += image.stored_size();
  }
  Outlooks shared;
  for (auto& [container, outlook] : own) {
    const auto is_unneeded = [](const auto& each) { return each.second.fit == Fit::unneeded; };
    if (std::all_of(outlook.placements.begin(), outlook.placements.end(), is_unneeded)) continue;
    outlook.build = code.build(code.object_of(*container));
    auto& known = outlooks_[container->image_list() + likeness_of(outlook)];
    if (!known) known = std::make_shared<const Outlook>(std::move(outlook));
    shared[container] = known;
  }
  return shared;
}

FileSketch Sketcher::sketch(const DeviceCode& code, BytesByUsers& use) {
  auto containers = code.binary().containers();
  const auto outlooks = containers.empty() ? Outlooks() : predict_everywhere(code, use);
  const auto& needed = code.binary().dynamic.needed;
  const bool links_toolkit =
      std::any_of(needed.begin(), needed.end(), [](const std::string& name) { return is_toolkit_library(name); });
  if (!code.has_kernels() && !code.calls_cuda() && !links_toolkit) return {.path = code.binary().path};
  auto file = describe_sketched_file(code);
  if (links_toolkit && !file.is_vendor_library) file.takes_ptx_from = find_source_of_ptx(code.imports());
  if (!file.has_kernels) {
    file.parts.push_back(CodePart::of_host_code(code.build(code.binary().objects.front())));
    return file;
  }
  std::erase_if(containers, [&](const Container* container) { return !outlooks.contains(container); });
  std::vector<std::optional<CodePart>> kernels(containers.size());
  if (!file.is_vendor_library)
    parallel_for(containers.size(),
                 [&](std::size_t index) { kernels[index] = read_families(code, *containers[index]); });

  // Containers that name GPUs, and NVIDIA's, are kept apart from others with the same images.
  std::map<std::tuple<const Outlook*, bool, bool>, std::size_t> part_of;
  for (std::size_t index = 0; index < containers.size(); ++index) {
    const auto& container = *containers[index];
    if (kernels[index] && kernels[index]->kernels == 0 && code.lone_variables(container).empty()) continue;
    const auto& outlook = outlooks.at(&container);
    const auto& own = kernels[index].value_or(CodePart());
    const auto [entry, is_new] =
        part_of.try_emplace({outlook.get(), own.kernels_naming_gpus > 0, own.is_of_vendor()}, file.parts.size());
    auto& part = is_new ? file.parts.emplace_back(CodePart{{}, outlook}) : file.parts[entry->second];
    for (const auto& image : container.images) part.images.insert(image.name);
    part.bytes += container.bytes.size();
    if (kernels[index]) part.add_kernels(*kernels[index]);
  }
  return file;
}

}  // namespace cuda_portable
