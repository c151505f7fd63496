#include "assess/run_time_needs.hpp"

#include <algorithm>

#include "compat/libraries.hpp"
#include "predict/links.hpp"

namespace cuda_portable {
namespace {

std::vector<BundledCompiler> compilers_named(const PackageContext& context, std::string_view name) {
  auto found = *context.compilers;
  std::erase_if(found, [&](const BundledCompiler& each) { return each.name != name; });
  return found;
}

/// Triton brings its own ptxas. CUDA sources go to the toolkit's, or else to NVRTC.
std::vector<BundledCompiler> compilers_of_source(const PackageContext& context, bool is_triton) {
  auto found = compilers_named(context, "ptxas");
  std::erase_if(found, [&](const BundledCompiler& each) {
    return (each.path.find("/backends/nvidia/") != std::string::npos) != is_triton;
  });
  if (found.empty()) found = compilers_named(context, is_triton ? "ptxas" : "NVRTC");
  return found;
}

void settle_kind(PackageCode& package, const SourceSigns& signs, const PackageContext& context) {
  const auto count = [&](SourceSign sign) { return signs.contains(sign) ? signs.at(sign) : 0; };
  std::size_t stored = 0;
  bool has_general_code = !package.compilers.empty();
  bool has_code = has_general_code;
  for (const auto& file : package.files) {
    if (!file.has_kernels || file.role == FileRole::not_run) continue;
    const bool is_single_image = file.is_store && file.needed.empty();
    stored += is_single_image ? file.files : 0;
    has_general_code |= !is_single_image && file.role == FileRole::required;
    has_code = true;
  }
  const auto triton = compilers_of_source(context, true);
  // Where Triton is not installed, its kernels are never compiled.
  const auto triton_files = context.is_alone || !triton.empty() ? count(SourceSign::triton) : 0;
  if (has_general_code || stored >= count(SourceSign::cuda) + triton_files) {
    if (has_code) package.kind = GpuCode::shipped;
    return;
  }
  package.kind = GpuCode::source;
  if (!context.is_alone)
    package.compilers = triton_files > count(SourceSign::cuda) ? triton : compilers_of_source(context, false);
  for (auto& file : package.files) {
    if (file.has_kernels && file.role == FileRole::required) file.role = FileRole::special_purpose;
  }
}

/// Of several such compilers it is taken to get the oldest, unless it links one by its major version.
void add_floor_of_ptx(PackageCode& package, PackageFile& file, const PackageContext& context) {
  std::optional<Floor> lowest;
  for (const auto& compiler : compilers_named(context, file.takes_ptx_from)) {
    const auto major = compiler.build.toolkit.value_or(Version()).major_number();
    const auto links_another = [&](const std::string& name) {
      return name.starts_with("libnvrtc.so.") && !name.starts_with("libnvrtc.so." + std::to_string(major));
    };
    if (std::any_of(file.needed.begin(), file.needed.end(), links_another)) continue;
    const auto floor = floor_of_ptx_from(compiler.name, compiler.build.toolkit, compiler.build.is_windows);
    if (!lowest || floor.version < lowest->version) lowest = floor;
  }
  if (lowest) file.parts.push_back(CodePart::of_host_code({.toolkit = {}, .imports = *lowest}));
  if (package.kind == GpuCode::none && (lowest || context.is_alone)) {
    package.kind = GpuCode::source;
    package.compilers.clear();
    package.compiles_to_ptx = lowest.has_value();
  }
}

/// Outside an image the system may have the library, so it is missed only beside another major version of it.
void add_absent_library(PackageFile& file, const PackageContext& context) {
  const auto& present = context.libraries->present;
  for (const auto& name : file.missing) {
    const auto stem = name.substr(0, name.find(".so.") + 4);
    const auto other = present.lower_bound(stem);
    const bool has_other =
        stem.ends_with(".so.") && other != present.end() && other->starts_with(stem) && !other->starts_with(name);
    if (!is_toolkit_library(name) || !(has_other || context.is_in_image)) continue;
    file.parts.push_back(CodePart::of_host_code(
        {.toolkit = {},
         .link_fault = {.cause = Cause::library_not_found, .name = name, .library = has_other ? *other : ""}}));
    return;
  }
}

}  // namespace

void add_needs_at_run_time(PackageCode& package, const SourceSigns& signs, const PackageContext& context) {
  settle_kind(package, signs, context);
  for (auto& file : package.files) {
    if (!file.takes_ptx_from.empty() && file.role == FileRole::required) add_floor_of_ptx(package, file, context);
    if (!context.is_alone && (context.is_listed || context.is_in_image)) add_absent_library(file, context);
  }
}

}  // namespace cuda_portable
