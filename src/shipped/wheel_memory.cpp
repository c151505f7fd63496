#include "shipped/wheel_memory.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "os/platform.hpp"
#include "support/error.hpp"
#include "support/sha256.hpp"

namespace nlohmann {

template <typename Value>
struct adl_serializer<std::optional<Value>> {
  static void to_json(json& out, const std::optional<Value>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<Value>& value) {
    if (!in.is_null()) value = in.get<Value>();
    if (in.is_null()) value.reset();
  }
};

}  // namespace nlohmann

namespace cuda_portable {

void to_json(nlohmann::json& out, const Version& version) { out = version.text(); }
void from_json(const nlohmann::json& in, Version& version) {
  version = Version::parse(in.get<std::string>()).value_or(Version());
}

// As arrays, which are read several times faster than objects. Only the program that wrote an entry reads it.
#define CUDA_PORTABLE_REMEMBER(Type, ...)                                                                        \
  void to_json(nlohmann::json& out, const Type& it) { out = std::make_tuple(__VA_ARGS__); }                      \
  void from_json(const nlohmann::json& in, Type& it) {                                                           \
    std::apply([&in, index = std::size_t{0}](auto&... fields) mutable { (in.at(index++).get_to(fields), ...); }, \
               std::tie(__VA_ARGS__));                                                                           \
  }

CUDA_PORTABLE_REMEMBER(ImageName, it.kind, it.sm, it.suffix)
CUDA_PORTABLE_REMEMBER(Reason, it.cause, it.image, it.version, it.limit, it.name, it.library)
CUDA_PORTABLE_REMEMBER(Floor, it.version, it.cause, it.confirmed)
CUDA_PORTABLE_REMEMBER(Choice, it.verdict, it.error, it.reason, it.doubt, it.candidate)
CUDA_PORTABLE_REMEMBER(Candidate, it.name, it.ptx_version, it.is_zstd, it.is_understood, it.is_concatenated)
CUDA_PORTABLE_REMEMBER(Build, it.toolkit, it.cpu, it.is_windows, it.code_toolkit, it.imports, it.link_fault)
CUDA_PORTABLE_REMEMBER(Placement, it.fit, it.choice, it.offer, it.parameters, it.is_data)
CUDA_PORTABLE_REMEMBER(Outlook, it.build, it.placements)

void to_json(nlohmann::json& out, const std::shared_ptr<const Outlook>& outlook) { out = *outlook; }
void from_json(const nlohmann::json& in, std::shared_ptr<const Outlook>& outlook) {
  outlook = std::make_shared<const Outlook>(in.get<Outlook>());
}

CUDA_PORTABLE_REMEMBER(CodePart, it.images, it.outlook, it.bytes, it.families, it.kernels, it.kernels_naming_gpus)
CUDA_PORTABLE_REMEMBER(PackageFile, it.path, it.files, it.bytes, it.toolkit, it.has_kernels, it.is_vendor_library,
                       it.is_link_input, it.is_store, it.soname, it.needed, it.takes_ptx_from, it.parts, it.role)
CUDA_PORTABLE_REMEMBER(BundledCompiler, it.path, it.name, it.build)
CUDA_PORTABLE_REMEMBER(PackageContents, it.id.name, it.id.version, it.id.requirements, it.id.is_installed, it.is_listed,
                       it.files, it.compilers, it.libraries.present, it.libraries.linked, it.signs, it.bytes, it.use)
CUDA_PORTABLE_REMEMBER(SketchScope, it.capabilities, it.has_old_drivers)

namespace {

std::optional<fs::path> place_of_memory(const std::string& key) {
  const auto cache = user_cache_folder();
  return cache ? std::optional(*cache / "wheels" / sha256(key)) : std::nullopt;
}

std::string size_and_date(const fs::path& file) {
  return fmt::format("{} {}", fs::file_size(file), fs::last_write_time(file).time_since_epoch().count());
}

/// An entry's first line. It changes with the program, whose rules and tables shaped the entry, and with any damage.
std::string seal_of(std::string_view body) {
  return fmt::format("{} {}\n", size_and_date(own_program_path()), std::hash<std::string_view>()(body));
}

void relabel(std::vector<PackageContents>& contents, std::size_t old_length, const std::string& label) {
  for (auto& package : contents) {
    for (auto& file : package.files) file.path.replace(0, old_length, label);
    for (auto& compiler : package.compilers) compiler.path.replace(0, old_length, label);
  }
}

}  // namespace

std::string key_of_wheel(const fs::path& wheel) {
  constexpr std::uint64_t most_hashed = 4U << 20U;
  const auto bytes = Region::open(wheel.string());
  if (bytes.size() <= most_hashed) return sha256(bytes.read_all());
  return sha256(bytes.read_at_most(bytes.size() - most_hashed, most_hashed) + size_and_date(wheel));
}

std::optional<std::vector<PackageContents>> recall_wheel(const std::string& key, const std::string& label,
                                                         const SketchScope& scope) {
  const auto text = read_text_file(place_of_memory(key).value_or("")).value_or("");
  const auto body = std::string_view(text).substr(text.find('\n') + 1);
  if (!text.starts_with(seal_of(body))) return std::nullopt;
  const auto entry = nlohmann::json::from_msgpack(body);
  if (!entry.at(0).get<SketchScope>().covers(scope)) return std::nullopt;
  auto contents = entry.at(1).get<std::vector<PackageContents>>();
  relabel(contents, 0, label);
  return contents;
}

void remember_wheel(const std::string& key, const std::string& label, const SketchScope& scope,
                    std::vector<PackageContents> contents) {
  const auto place = place_of_memory(key);
  if (!place) return;
  relabel(contents, label.size(), "");
  std::string body;
  nlohmann::json::to_msgpack(nlohmann::json::array({scope, contents}), body);
  std::error_code unwritable;
  fs::create_directories(place->parent_path(), unwritable);
  try {
    write_file_atomically(*place, seal_of(body) + body);
  } catch (const InputError&) {
    return;
  }
}

}  // namespace cuda_portable
