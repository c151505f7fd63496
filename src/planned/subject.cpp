#include "planned/subject.hpp"

#include <algorithm>
#include <utility>

#include "binary/formats.hpp"
#include "compat/libraries.hpp"
#include "os/demangle.hpp"
#include "os/files.hpp"
#include "support/error.hpp"

namespace cuda_portable {
namespace {

Origin origin_in_part(const PlanPart& part, const Container& container, std::string label) {
  const bool is_scoped = !part.scoped_images.empty() &&
                         std::all_of(container.images.begin(), container.images.end(),
                                     [&](const Image& image) { return part.scoped_images.contains(image.name); });
  return {is_scoped ? Owner::scoped : part.owner, std::move(label), &part};
}

std::string label_of_container(const DeviceCode& code, const Container& container) {
  return code.binary().label(code.object_of(container));
}

/// A library that the link dropped, or that this configuration does not build, is none of the target's business.
std::optional<Binary> read_if_loaded(const std::string& path, const Binary& main) {
  const auto& libraries = main.libraries;
  const auto is_asked_for = [&](const std::string& name) {
    return libraries.path_of.contains(name) ||
           std::find(libraries.missing.begin(), libraries.missing.end(), name) != libraries.missing.end();
  };
  std::error_code unknown;
  if (!fs::exists(path, unknown) && !is_asked_for(own_name(path))) return std::nullopt;
  auto library = read_binary(path);
  // What a missing library would load in its turn is not known.
  const bool are_all_known =
      main.format == "elf" && std::all_of(libraries.missing.begin(), libraries.missing.end(), is_driver_library);
  const bool is_found = std::any_of(libraries.found.begin(), libraries.found.end(),
                                    [&](const std::string& each) { return is_same_file(each, path); });
  if (are_all_known && !is_found && !is_asked_for(library.dynamic.soname)) return std::nullopt;
  return library;
}

}  // namespace

bool may_hold_containers(const std::string& path) {
  std::error_code missing;
  if (!fs::is_regular_file(path, missing)) return false;
  const auto start = Region::open(path).read_at_most(0, 64);
  return ElfFile::matches(start) || start.starts_with("!<") || starts_with_pe(start);
}

std::map<std::string, RecordedOrigin> record_origins(const Plan& plan) {
  if (plan.origins) return *plan.origins;
  std::map<std::string, RecordedOrigin> origins;
  for (std::size_t index = 0; index < plan.parts.size(); ++index) {
    const auto& part = plan.parts[index];
    for (const auto& file : part.files) {
      if (part.is_shared || !may_hold_containers(file)) continue;
      const auto binary = read_binary(file);
      for (const auto& object : binary.objects) {
        const auto label =
            object.member.empty() ? fmt::format("{}({})", part.name, binary.label(object)) : binary.label(object);
        for (const auto& container : object.containers)
          origins.emplace(container.digest(), RecordedOrigin{index, label});
      }
    }
  }
  return origins;
}

Subject::Subject(Plan plan) : plan_(std::move(plan)) {
  for (const auto& pattern : plan_->ignore) {
    try {
      ignored_.emplace_back(pattern);
    } catch (const std::regex_error& error) {
      throw InputError("IGNORE '{}' is not a regular expression: {}", pattern, error.what());
    }
  }
  if (plan_->binary.empty()) return;
  auto main = read_binary(plan_->binary);
  if (main.format == "elf") main.libraries = find_dependencies(main.path, plan_->system);
  stub_driver_ = std::exchange(main.libraries.stub_driver, {});
  const auto recorded = record_origins(*plan_);
  add_binary(std::move(main), [&](const DeviceCode& code, const Container& container) {
    if (const auto found = recorded.find(container.digest()); found != recorded.end()) {
      return origin_in_part(plan_->parts[found->second.part], container, found->second.label);
    }
    const auto label = label_of_container(code, container);
    if (container.role == ContainerRole::linked && !code.link_groups().empty()) {
      return Origin{Owner::target, "The device link of " + label, nullptr};
    }
    return Origin{plan_->links_vendor_code ? Owner::vendor : Owner::imported, "Code linked into " + label, nullptr};
  });
  for (const auto& part : plan_->parts) {
    if (!part.is_shared || part.files.empty()) continue;
    auto library = read_if_loaded(part.files.front(), binaries_.front().code.binary());
    if (!library) continue;
    add_binary(std::move(*library), [&](const DeviceCode& code, const Container& container) {
      auto origin = origin_in_part(part, container, label_of_container(code, container));
      // Vendor code inside a shared library cannot be traced from here; what its own plan built can.
      const bool is_planned = std::all_of(container.images.begin(), container.images.end(),
                                          [&](const Image& image) { return part.images.contains(image.name); });
      if (plan_->links_vendor_code && !part.images.empty() && !is_planned && origin.owner != Owner::scoped) {
        origin.owner = Owner::vendor;
      }
      return origin;
    });
  }
}

Subject::Subject(const std::vector<std::string>& paths) {
  for (const auto& path : paths) {
    add_binary(read_binary(path), [](const DeviceCode& code, const Container& container) {
      return Origin{Owner::target, label_of_container(code, container), nullptr};
    });
  }
}

void Subject::add_binary(Binary read, const std::function<Origin(const DeviceCode&, const Container&)>& trace) {
  auto& binary = binaries_.emplace_back(std::move(read));
  KernelNames matched_with_ignore;
  for (const auto* container : binary.code.binary().containers()) {
    binary.origins[container] = binary.code.is_device_runtime(*container)
                                    ? Origin{Owner::vendor, "libcudadevrt.a", nullptr}
                                    : trace(binary.code, *container);
    if (ignored_.empty() || binary.origins[container].owner == Owner::vendor) continue;
    if (const auto& names = binary.code.kernel_names(*container))
      matched_with_ignore.insert(matched_with_ignore.end(), names->begin(), names->end());
  }
  prefetch_demangled(matched_with_ignore);
}

std::string Subject::name() const {
  if (plan_) return plan_->target;
  return binaries_.empty() ? "the program" : fs::path(binaries_.front().code.binary().path).filename().string();
}

bool Subject::has_kernels() const {
  return std::any_of(binaries_.begin(), binaries_.end(),
                     [](const TracedBinary& each) { return each.code.has_kernels(); });
}

std::string Subject::complete_kernel_name(const std::string& start) const {
  std::set<std::string> matches;
  for (const auto& binary : binaries_) {
    for (const auto& [container, origin] : binary.origins) {
      if (origin.owner == Owner::vendor || start.empty()) continue;
      for (const auto& name : binary.code.kernel_names(*container).value_or(KernelNames())) {
        if (name.starts_with(start)) matches.insert(name);
      }
    }
  }
  return matches.size() == 1 ? *matches.begin() : start;
}

bool Subject::ignores(const std::string& name) const {
  // std::regex recurses for each character, and template names can be enormous.
  constexpr std::size_t longest_matched = 4096;
  return std::any_of(ignored_.begin(), ignored_.end(), [&](const std::regex& pattern) {
    const auto matches = [&](const std::string& text) {
      return std::regex_search(text.substr(0, longest_matched), pattern);
    };
    return matches(name) || matches(demangle(name)) || matches(short_kernel_name(name));
  });
}

bool Subject::ignores(const DeviceCode& code, const Container& container, const std::string& label) const {
  if (ignored_.empty()) return false;
  const auto& kernels = code.kernel_names(container);
  return ignores(label) ||
         (kernels && !kernels->empty() &&
          std::all_of(kernels->begin(), kernels->end(), [&](const auto& name) { return ignores(name); }));
}

Excuse Subject::excuse_of(const TracedBinary& binary, const Container& container) const {
  const auto& origin = binary.origins.at(&container);
  if (origin.owner == Owner::vendor) return Excuse::vendor;
  // What a device link makes of a library's code shows only here.
  const bool is_final =
      container.role != ContainerRole::relocatable || (origin.part != nullptr && origin.part->is_shared);
  if (origin.part != nullptr && origin.part->is_settled && is_final) return Excuse::ignored;
  if (ignores(binary.code, container, origin.label)) return Excuse::ignored;
  if (container.role == ContainerRole::embedded) return Excuse::data;
  return binary.code.is_needed(container) ? Excuse::none : Excuse::nothing_to_run;
}

Subject open_subject(const std::string& plan_path, const std::vector<std::string>& paths) {
  if (plan_path.empty() && paths.empty()) throw InputError("name a binary, or give --plan");
  if (plan_path.empty()) return Subject(paths);
  auto plan = read_plan(plan_path);
  require_built(plan);
  return Subject(std::move(plan));
}

}  // namespace cuda_portable
