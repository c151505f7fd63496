#include "predict/file_profile.hpp"

#include <algorithm>

#include "compat/libraries.hpp"
#include "os/parallel.hpp"
#include "predict/kernel_family.hpp"

namespace cuda_portable {
namespace {

struct ContainerKernels {
  KernelFamilies families;
  bool is_known = false;
  std::size_t naming_gpus = 0;
};

ContainerKernels read_families(const Container& container) {
  ContainerKernels kernels;
  const auto add = [&](const Image& image) {
    if (!image.is_readable()) return;
    kernels.is_known = true;
    for (const auto& symbol : read_kernel_symbols(image)) {
      if (is_placeholder_kernel(symbol)) continue;
      const auto plain = without_architectures(symbol);
      if (plain.size() != symbol.size()) ++kernels.naming_gpus;
      kernels.families[kernel_family(symbol)].push_back(std::hash<std::string>()(plain));
    }
  };
  // One image tells the families, unless the kernels were compiled out of it.
  if (const auto* smallest = container.smallest_image()) add(*smallest);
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

FileProfile describe_profiled_file(const DeviceCode& code) {
  const auto& binary = code.binary();
  FileProfile file{
      .path = binary.path,
      .bytes = binary.device_code_bytes(),
      .is_vendor_library = code.is_vendor_library(),
      .is_link_input = binary.format == "archive" || binary.path.ends_with(".o") || binary.path.ends_with(".obj"),
      .is_store = is_stored_code(code),
      .soname = binary.dynamic.soname,
      .needed = binary.dynamic.needed};
  for (const auto& object : binary.objects) {
    if (!object.containers.empty()) file.toolkit = std::max(file.toolkit, code.build(object).toolkit);
  }
  return file;
}

}  // namespace

Fit fit_of(const Outcome& outcome, const Machine& machine) {
  if (outcome.excuse == Excuse::specialised) return Fit::variant;
  if (outcome.excuse == Excuse::scoped) return Fit::for_other_gpus;
  if (!outcome.counts()) return Fit::unneeded;
  if (loads(outcome.verdict)) return Fit::loads;
  const auto& images = outcome.container->images;
  const bool is_ir =
      outcome.container->role != ContainerRole::relocatable &&
      std::all_of(images.begin(), images.end(), [](const Image& image) { return image.name.kind == ImageKind::lto; });
  const bool has_image = std::any_of(images.begin(), images.end(), [&](const Image& image) {
    auto name = image.name;
    if (is_ir) name.kind = ImageKind::ptx;
    return name.kind == ImageKind::other || runs_on(name, machine.sm, machine.driver) != Answer::no;
  });
  // The driver cannot load LTO-IR; the program hands it to nvJitLink.
  if (has_image && is_ir && outcome.cause() == Cause::no_image) return Fit::loads;
  if (has_image) return outcome.verdict == Verdict::unknown ? Fit::in_doubt : Fit::blocked;
  const bool is_for_older = std::any_of(images.begin(), images.end(), [&](const Image& image) {
    return image.name.suffix == Suffix::none && image.name.sm < machine.sm;
  });
  return is_for_older ? Fit::for_older_gpus : Fit::for_other_gpus;
}

FileProfiler::Standing FileProfiler::predict_everywhere(const DeviceCode& code) const {
  Standing standing;
  std::vector<FileOutlook> outlooks(machines_.size());
  for (std::size_t index = 0; index < machines_.size(); ++index) {
    const auto prediction = predict(code, machines_[index]);
    auto& outlook = outlooks[index];
    if (!prediction.images.empty()) outlook.floor = driver_floor(code, prediction);
    for (const auto& outcome : prediction.outcomes) {
      const auto fit = fit_of(outcome, prediction.machine);
      standing.fits.try_emplace(outcome.container, machines_.size(), Fit::unneeded).first->second[index] = fit;
      if (fit == Fit::blocked && !outlook.obstacle) outlook.obstacle = static_cast<const Choice&>(outcome);
      if (fit == Fit::in_doubt && !outlook.doubt) outlook.doubt = static_cast<const Choice&>(outcome);
    }
  }
  standing.outlooks = std::make_shared<const std::vector<FileOutlook>>(std::move(outlooks));
  return standing;
}

FileProfiler::Standing FileProfiler::standing_of(const DeviceCode& code) {
  const auto containers = code.binary().containers();
  if (containers.size() != 1 || containers.front()->role != ContainerRole::bare) return predict_everywhere(code);
  const auto& image = containers.front()->images.front();
  const std::tuple kind(image.name, image.version(), code.build(code.object_of(*containers.front())).toolkit);
  auto known = single_images_.find(kind);
  if (known == single_images_.end()) known = single_images_.emplace(kind, predict_everywhere(code)).first;
  return {{{containers.front(), known->second.fits.begin()->second}}, known->second.outlooks};
}

FileProfile FileProfiler::profile(const DeviceCode& code) {
  if (!code.has_kernels()) return {.path = code.binary().path, .bytes = code.binary().device_code_bytes()};
  auto file = describe_profiled_file(code);
  auto standing = standing_of(code);
  file.outlooks = std::move(standing.outlooks);
  std::vector<const Container*> containers;
  for (const auto* container : code.binary().containers()) {
    const auto fits = standing.fits.find(container);
    if (fits != standing.fits.end() &&
        std::any_of(fits->second.begin(), fits->second.end(), [](Fit fit) { return fit != Fit::unneeded; })) {
      containers.push_back(container);
    }
  }
  std::vector<ContainerKernels> kernels(containers.size());
  if (!file.is_vendor_library)
    parallel_for(containers.size(), [&](std::size_t index) { kernels[index] = read_families(*containers[index]); });

  std::map<std::pair<std::set<ImageName>, std::vector<Fit>>, std::size_t> part_of;
  for (std::size_t index = 0; index < containers.size(); ++index) {
    if (kernels[index].is_known && kernels[index].families.empty() && code.lone_variables(*containers[index]).empty())
      continue;
    std::set<ImageName> images;
    for (const auto& image : containers[index]->images) images.insert(image.name);
    const auto& fits = standing.fits.at(containers[index]);
    const auto [entry, is_new] = part_of.try_emplace({images, fits}, file.parts.size());
    if (is_new) file.parts.push_back({.images = images, .fits = fits});
    auto& part = file.parts[entry->second];
    part.bytes += containers[index]->bytes.size();
    part.kernels_naming_gpus += kernels[index].naming_gpus;
    for (const auto& [family, hashes] : kernels[index].families) {
      part.kernels += hashes.size();
      part.families[family].insert(part.families[family].end(), hashes.begin(), hashes.end());
    }
  }
  return file;
}

}  // namespace cuda_portable
