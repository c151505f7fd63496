#include "inputs/container_image.hpp"

#include <algorithm>
#include <map>

#include "os/patterns.hpp"
#include "os/platform.hpp"
#include "support/json.hpp"
#include "support/paths.hpp"
#include "support/sha256.hpp"

namespace cuda_portable {
namespace {

/// Gives one of an image's own files by its name, if it is there.
using ImageFiles = std::function<std::optional<Region>(const std::string& name)>;

/// The checksum that a blob's name states, or nothing.
std::string checksum_in_name(const std::string& name) {
  constexpr std::string_view folder = "blobs/sha256/";
  return name.starts_with(folder) ? name.substr(folder.size()) : "";
}

Region require_part(const ImageFiles& files, const std::string& name, const char* kind) {
  const auto part = files(name);
  if (!part) throw InputError("the image lacks its {} {}", kind, name);
  return *part;
}

nlohmann::json parse_image_file(const ImageFiles& files, const std::string& name, const char* kind = "manifest") {
  constexpr std::uint64_t longest = 16U << 20U;
  const auto file = require_part(files, name, kind);
  if (file.size() > longest) throw InputError("{}: an image's {} has at most {} MiB", name, kind, longest >> 20U);
  const auto text = file.read_all();
  if (const auto stated = checksum_in_name(name); !stated.empty() && stated != sha256(text))
    throw InputError("the image's {} {} does not match its checksum", kind, name);
  return parse_shallow_json(text, name);
}

std::string blob_name(const nlohmann::json& descriptor) {
  auto digest = descriptor.at("digest").get<std::string>();
  std::replace(digest.begin(), digest.end(), ':', '/');
  return "blobs/" + digest;
}

std::string cpu_of_platform(const std::string& architecture) {
  return architecture == "amd64" ? "x86_64" : architecture == "arm64" ? "aarch64" : architecture;
}

/// Gives the checksums of its layers as they are uncompressed.
std::vector<std::string> read_configuration(const ImageFiles& files, const std::string& name, ContainerImage& image) {
  const auto configuration = parse_image_file(files, name, "configuration");
  if (image.cpu.empty()) image.cpu = cpu_of_platform(configuration.value("architecture", ""));
  const auto list_at = [&](const char* path) {
    const nlohmann::json::json_pointer pointer(path);
    const bool is_there = configuration.contains(pointer) && configuration.at(pointer).is_array();
    return is_there ? configuration.at(pointer).get<std::vector<std::string>>() : std::vector<std::string>();
  };
  image.environment = list_at("/config/Env");
  return list_at("/rootfs/diff_ids");
}

std::vector<ContainerImage> read_docker_manifest(const ImageFiles& files) {
  const auto file = files("manifest.json");
  // Many other things have a file of this name.
  if (!file || file->read_at_most(0, 1U << 16U).find("\"Layers\"") == std::string::npos) return {};
  std::vector<ContainerImage> images;
  for (const auto& row : parse_image_file(files, "manifest.json")) {
    auto& image = images.emplace_back();
    if (row.contains("RepoTags") && !row.at("RepoTags").empty()) row.at("RepoTags").at(0).get_to(image.name);
    const auto names = row.at("Layers").get<std::vector<std::string>>();
    const auto plain =
        row.contains("Config") ? read_configuration(files, row.at("Config"), image) : std::vector<std::string>();
    if (!plain.empty() && plain.size() != names.size())
      throw InputError("the image's manifest lists {} layers, and its configuration {}", names.size(), plain.size());
    for (std::size_t index = 0; index < names.size(); ++index) {
      auto& layer = image.layers.emplace_back(
          Layer{require_part(files, names[index], "layer"), names[index], checksum_in_name(names[index])});
      const auto start = layer.bytes.read_at_most(0, 4);
      const bool is_compressed = starts_with_package(start) || start.starts_with("BZh");
      if (layer.sha256.empty() && !is_compressed && !plain.empty() && plain[index].starts_with("sha256:"))
        layer.sha256 = plain[index].substr(plain[index].find(':') + 1);
    }
  }
  return images;
}

/// The specification has readers pass over what they do not know, such as signatures and lists of ingredients.
bool has_media_type(const nlohmann::json& descriptor, const std::vector<std::string>& patterns) {
  return !descriptor.contains("mediaType") || matches_any(descriptor.at("mediaType"), patterns);
}

void read_oci_manifest(const ImageFiles& files, const nlohmann::json& manifest, ContainerImage& image) {
  if (manifest.contains("config")) read_configuration(files, blob_name(manifest.at("config")), image);
  for (const auto& descriptor : manifest.at("layers")) {
    if (!has_media_type(descriptor, {"*.image.layer.*", "*.image.rootfs.*"})) continue;
    const auto name = blob_name(descriptor);
    const auto& layer =
        image.layers.emplace_back(Layer{require_part(files, name, "layer"), name, checksum_in_name(name)});
    if (const auto stated = descriptor.value("size", layer.bytes.size()); stated != layer.bytes.size())
      throw InputError("the image's layer {} has {} bytes, and should have {}", name, layer.bytes.size(), stated);
  }
}

void add_oci_images(const ImageFiles& files, const nlohmann::json& index, const std::string& name, int depth,
                    std::size_t& manifests, std::vector<ContainerImage>& images) {
  using Pointer = nlohmann::json::json_pointer;
  constexpr std::size_t most_images = 64;
  manifests += index.at("manifests").size();
  if (depth > max_package_nesting || manifests > most_images)
    throw InputError("an index lists at most {} images, {} deep", most_images, max_package_nesting);
  for (const auto& descriptor : index.at("manifests")) {
    // Attestations have no platform.
    const auto architecture = descriptor.value(Pointer("/platform/architecture"), "");
    if (architecture == "unknown" ||
        !has_media_type(descriptor, {"*.image.manifest.*", "*.image.index.*", "*.distribution.manifest.*"}))
      continue;
    auto label = descriptor.value(Pointer("/annotations/org.opencontainers.image.ref.name"), name);
    if (!architecture.empty()) label += (label.empty() ? "" : " ") + architecture;
    ContainerImage image{label, cpu_of_platform(architecture)};
    // An index lists every platform, though only some were pulled.
    image.is_absent = !architecture.empty() && !files(blob_name(descriptor));
    const auto manifest = image.is_absent ? nlohmann::json::object() : parse_image_file(files, blob_name(descriptor));
    if (manifest.contains("manifests")) {
      add_oci_images(files, manifest, label, depth + 1, manifests, images);
    } else if (has_media_type(manifest.value("config", nlohmann::json::object()),
                              {"*.image.config.*", "*.container.image.*"})) {
      if (!image.is_absent) read_oci_manifest(files, manifest, image);
      // An artifact may borrow an image's kind of configuration.
      if (image.is_absent || !image.layers.empty() || manifest.at("layers").empty()) images.push_back(std::move(image));
    }
  }
}

std::vector<ContainerImage> find_images(const ImageFiles& files) {
  try {
    auto by_docker = read_docker_manifest(files);
    if (!files("oci-layout") || (!by_docker.empty() && !files("index.json"))) return by_docker;
    std::vector<ContainerImage> images;
    std::size_t manifests = 0;
    add_oci_images(files, parse_image_file(files, "index.json", "index"), "", 0, manifests, images);
    if (std::all_of(images.begin(), images.end(), [](const ContainerImage& each) { return each.is_absent; }))
      throw InputError("the image's index names no manifest that it holds");
    // Docker's own list has the tags, but only one platform.
    for (std::size_t index = 0; index < images.size() && images.size() == by_docker.size(); ++index) {
      if (!by_docker[index].name.empty()) images[index].name = by_docker[index].name;
    }
    return images;
  } catch (const nlohmann::json::exception& error) {
    throw InputError("the image's manifest is damaged: {}", error.what());
  }
}

constexpr std::string_view lost_manifest = "it holds the layers of a container image, but no manifest";

bool is_named_as_layer(const std::string& name) {
  constexpr std::size_t digits = 64;
  return checksum_in_name(name).size() == digits || (name.find('/') == digits && name.substr(digits) == "/layer.tar");
}

bool may_be_part_of_image(const std::string& name) {
  static const auto patterns = [] {
    std::string digest;
    for (int digit = 0; digit < 64; ++digit) digest += "[0-9a-f]";
    return std::vector<std::string>{"*oci-layout", "*index.json", "*manifest.json", "*repositories",
                                    "*" + digest + "*"};
  }();
  return matches_any(name, patterns);
}

}  // namespace

std::vector<ContainerImage> find_images_in_archive(const Region& archive) {
  if (archive.read_at_most(0, 2) == "PK") return {};
  UnpackBudget budget(archive.size());
  ArchiveReader reader(archive, budget);
  std::map<std::string, Region> members;
  std::map<std::string, std::string> links;
  std::optional<std::string> top;
  // A tarball that is damaged is left to the reader of packages, which reports what lies before the damage.
  const auto next = [&]() -> std::optional<Member> {
    try {
      return reader.next();
    } catch (const InputError&) {
      if (top || members.size() > 1) throw;
      return std::nullopt;
    }
  };
  while (const auto member = next()) {
    const auto name = normal_path(member->name);
    const auto file = last_name(name);
    // Docker stores a layer that occurs twice as a link.
    if (member->kind == MemberKind::hard_link) links[name] = normal_path(member->target);
    if (member->kind == MemberKind::other) links[name] = normal_path(leading_folders(name) + member->target);
    if (member->kind != MemberKind::file) continue;
    // Looking further into any other tarball would mean unpacking it twice.
    if (members.empty() && !may_be_part_of_image(name) && !reader.is_plain_tar()) return {};
    if (file == "oci-layout" || (file == "manifest.json" && !top)) top = leading_folders(name);
    if (may_be_part_of_image(name) || file == "layer.tar") members[name] = reader.unpack("");
  }
  auto images = find_images([&](const std::string& name) -> std::optional<Region> {
    const auto path = normal_path(top.value_or("") + name);
    const auto found = members.find(links.contains(path) ? links.at(path) : path);
    return found == members.end() ? std::nullopt : std::optional(found->second);
  });
  const auto is_layer = [](const auto& member) { return is_named_as_layer(member.first); };
  if (images.empty() && std::any_of(members.begin(), members.end(), is_layer)) throw InputError("{}", lost_manifest);
  return images;
}

std::vector<ContainerImage> find_images_in_folder(const fs::path& folder) {
  auto images = find_images([&](const std::string& name) -> std::optional<Region> {
    const auto path = fs::path(folder).concat(normal_path(with_forward_slashes("/" + name)));
    std::error_code missing;
    return fs::is_regular_file(path, missing) ? std::optional(Region::open(path.string())) : std::nullopt;
  });
  std::error_code missing;
  if (images.empty() && fs::is_regular_file(folder / "repositories", missing)) {
    for (const auto& entry : fs::directory_iterator(folder)) {
      if (fs::exists(entry.path() / "layer.tar", missing)) throw InputError("{}", lost_manifest);
    }
  }
  return images;
}

}  // namespace cuda_portable
