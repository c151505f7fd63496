#include "binary/fatbin.hpp"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <set>
#include <utility>

#include "binary/cubin_records.hpp"
#include "binary/zstd_context.hpp"
#include "support/error.hpp"

namespace cuda_portable {
namespace {

constexpr std::uint32_t container_magic = 0xBA55ED50;
constexpr std::uint64_t container_header_size = 16;
constexpr std::uint64_t entry_header_size = 64;
constexpr std::uint64_t usual_longest_header = 192;
/// One read brings a container's header and its first entry's: most of the time of a listing goes into system calls.
constexpr std::uint64_t lead_size = container_header_size + usual_longest_header;
constexpr std::uint16_t concatenated_kind = 0x100;

enum EntryFlag : std::uint64_t {
  debug_flag = 0x2,
  lz4_flag = 0x2000,
  zstd_flag = 0x8000,
  unknown_compression_flags = 0x5000,
  obfuscated_flag = 0x10000,
  specific_flag = 0x100000,
  family_flag = 0x200000,
};

ImageKind kind_of(std::uint16_t stored_kind) {
  switch (stored_kind) {
    case 1: return ImageKind::ptx;
    case 2: return ImageKind::cubin;
    case 8: return ImageKind::lto;
    case 0x80: return ImageKind::tile;
    default: return ImageKind::other;
  }
}

Compression compression_of(std::uint64_t flags) {
  if ((flags & unknown_compression_flags) != 0) return Compression::unknown;
  if ((flags & zstd_flag) != 0) return Compression::zstd;
  return (flags & lz4_flag) != 0 ? Compression::lz4 : Compression::none;
}

InputError damaged_entry(std::uint64_t where, std::string_view what, std::uint64_t value) {
  return InputError("damaged: the fatbin entry at offset {} has an impossible {}, {}", where, what, value);
}

/// The fields that an entry's header shares with those of a concatenated entry's members.
void read_identity(std::string_view header, std::uint64_t where, Image& image) {
  const auto sm = field_at<std::uint32_t>(header, 0x1C);
  const auto flags = field_at<std::uint64_t>(header, 0x28);
  if (sm > 9999) throw damaged_entry(where, "architecture", sm);
  image.stored_kind = field_at<std::uint16_t>(header, 0);
  const auto suffix = (flags & specific_flag) != 0 ? Suffix::specific
                      : (flags & family_flag) != 0 ? Suffix::family
                                                   : Suffix::none;
  image.name = {kind_of(image.stored_kind), static_cast<int>(sm), suffix};
  image.version_minor = field_at<std::uint16_t>(header, 0x18);
  image.version_major = field_at<std::uint16_t>(header, 0x1A);
  if (image.name.kind == ImageKind::tile) {
    image.version_minor = image.version_major & 0xFFU;
    image.version_major >>= 8U;
    if (image.version_major == 0) image.name.kind = ImageKind::other;
  }
  image.is_debug = (flags & debug_flag) != 0;
}

/// From sm_100 a cubin's options repeat its .nv.compat records, after one byte.
bool options_mark_specific_architecture(std::string_view header) {
  const std::uint64_t descriptor = field_at<std::uint32_t>(header, 0x14);
  if (descriptor == 0 || descriptor + 8 > header.size()) return false;
  const auto start = field_at<std::uint32_t>(header, descriptor) + std::uint64_t{1};
  return start < header.size() &&
         marks_specific_architecture(header.substr(start, field_at<std::uint32_t>(header, descriptor + 4)));
}

Image read_entry(const Region& entries, std::uint64_t offset, std::string_view header) {
  const auto where = entries.file_offset() + offset;
  std::ignore = entries.slice(offset, entry_header_size, "a fatbin entry's header");
  const std::uint64_t header_size = field_at<std::uint32_t>(header, 0x04);
  const auto payload_size = field_at<std::uint64_t>(header, 0x08);
  const std::uint64_t packed_size = field_at<std::uint32_t>(header, 0x10);
  const auto flags = field_at<std::uint64_t>(header, 0x28);
  if (header_size < entry_header_size) throw damaged_entry(where, "header size", header_size);
  Image image;
  read_identity(header, where, image);
  const auto identifier_end =
      std::uint64_t{field_at<std::uint32_t>(header, 0x20)} + field_at<std::uint32_t>(header, 0x24);
  if (identifier_end > header_size) throw damaged_entry(where, "end of its identifier", identifier_end);
  image.payload = entries.slice(offset + header_size, payload_size, "a fatbin entry");
  image.entry = entries.slice(offset, header_size + payload_size, "a fatbin entry");
  image.is_suffix_implied = image.name.kind == ImageKind::cubin && image.name.sm >= 100 &&
                            image.name.suffix == Suffix::none &&
                            options_mark_specific_architecture(header.substr(0, header_size));
  if (image.is_suffix_implied) image.name.suffix = Suffix::specific;
  image.compression = compression_of(flags);
  image.is_obfuscated = (flags & obfuscated_flag) != 0;
  image.unpacked_size = payload_size;
  if (image.compression != Compression::none && (image.is_readable() || image.stored_kind == concatenated_kind)) {
    if (packed_size == 0 || packed_size > payload_size) throw damaged_entry(where, "compressed size", packed_size);
    image.payload = image.payload.slice(0, packed_size, "a fatbin entry");
    image.unpacked_size = field_at<std::uint64_t>(header, 0x38);
  }
  require_image_within_limit(image.unpacked_size, where);
  return image;
}

void add_concatenated_images(const Image& shared, std::vector<Image>& images) {
  const auto where = shared.entry.file_offset();
  const std::uint64_t count =
      field_at<std::uint32_t>(shared.entry.read(entry_header_size, 8, "a concatenated entry"), 0);
  const auto headers = shared.entry.read(entry_header_size + 8, count * entry_header_size, "a concatenated entry");
  for (std::uint64_t at = 0; at < headers.size(); at += entry_header_size) {
    auto& image = images.emplace_back(shared);
    read_identity(std::string_view(headers).substr(at), where, image);
    image.shared_size = shared.unpacked_size;
    image.offset_in_shared = field_at<std::uint32_t>(headers, at + 4);
    image.unpacked_size = field_at<std::uint64_t>(headers, at + 8);
    if (image.offset_in_shared >= image.shared_size || image.unpacked_size > image.shared_size - image.offset_in_shared)
      throw damaged_entry(where, "size of a member", image.unpacked_size);
  }
}

bool unpack_zstd(const std::string& packed, std::string& bytes) {
  const auto context = borrow_zstd_context();
  return ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), packed.data(), packed.size()) == bytes.size();
}

/// Refuses a false size before memory is spent on it.
bool could_unpack_to(const std::string& packed, Compression compression, std::uint64_t size) {
  constexpr std::uint64_t best_lz4_ratio = 255;
  constexpr std::uint64_t best_zstd_ratio = 1U << 15U;
  if (compression == Compression::lz4) return size <= packed.size() * best_lz4_ratio;
  const auto stated = ZSTD_getFrameContentSize(packed.data(), packed.size());
  return size <= packed.size() * best_zstd_ratio && (stated == size || stated == ZSTD_CONTENTSIZE_UNKNOWN);
}

/// Clang ends each container with a NUL, which the linker pads.
std::uint64_t skip_zeros(const Region& region, std::uint64_t offset) {
  for (std::uint64_t step = 16; offset < region.size(); offset += step, step = 4096) {
    const auto first = region.read_at_most(offset, step).find_first_not_of('\0');
    if (first != std::string::npos) return offset + first;
  }
  return region.size();
}

Container read_container_after(std::string_view lead, const Region& region, std::uint64_t offset, ContainerRole role) {
  std::ignore = region.slice(offset, container_header_size, "a fatbin's header");
  const auto header = lead.substr(0, container_header_size);
  const auto where = region.file_offset() + offset;
  if (!starts_with_container(header)) throw InputError("damaged: no fatbin starts at offset {}", where);
  if (field_at<std::uint16_t>(header, 4) != 1 || field_at<std::uint16_t>(header, 6) != container_header_size) {
    throw InputError("the fatbin at offset {} is damaged or of an unknown version", where);
  }
  const auto entries = region.slice(offset + container_header_size, field_at<std::uint64_t>(header, 8), "a fatbin");
  Container container{region.slice(offset, container_header_size + entries.size(), "a fatbin"), role, {}};
  for (std::uint64_t at = 0; at < entries.size();) {
    auto image = at == 0 ? read_entry(entries, at, lead.substr(container_header_size, entries.size()))
                         : read_entry(entries, at, entries.read_at_most(at, usual_longest_header));
    at += image.entry.size();
    if (image.stored_kind == concatenated_kind) {
      add_concatenated_images(image, container.images);
    } else {
      container.images.push_back(std::move(image));
    }
  }
  return container;
}

}  // namespace

Container read_container(const Region& region, std::uint64_t offset, ContainerRole role) {
  return read_container_after(region.read_at_most(offset, lead_size), region, offset, role);
}

void require_image_within_limit(std::uint64_t bytes, std::uint64_t offset) {
  if (bytes <= max_image_bytes) return;
  throw InputError("the image at offset {} claims {} bytes uncompressed; the limit is {}", offset, bytes,
                   max_image_bytes);
}

std::string_view name_of(Compression compression) {
  switch (compression) {
    case Compression::none: return "none";
    case Compression::lz4: return "lz4";
    case Compression::zstd: return "zstd";
    default: return "unknown";
  }
}

bool Image::is_readable() const {
  return (name.kind == ImageKind::cubin || name.kind == ImageKind::ptx) && compression != Compression::unknown &&
         !is_obfuscated;
}

std::uint64_t Image::stored_size() const {
  return is_concatenated() ? entry.size() * unpacked_size / shared_size : entry.size();
}

std::string Image::unpack() const {
  if (compression == Compression::none) return payload.read_at_most(offset_in_shared, unpacked_size);
  const auto packed = payload.read_all();
  const auto whole_size = is_concatenated() ? shared_size : unpacked_size;
  const bool is_plausible = could_unpack_to(packed, compression, whole_size);
  std::string bytes(is_plausible ? whole_size : 0, '\0');
  const auto size = static_cast<int>(bytes.size());
  const bool is_whole = is_plausible && (compression == Compression::zstd
                                             ? unpack_zstd(packed, bytes)
                                             : LZ4_decompress_safe(packed.data(), bytes.data(),
                                                                   static_cast<int>(packed.size()), size) == size);
  if (!is_whole) {
    throw InputError("damaged: the {} image at offset {} does not decompress ({}) to its stated {} bytes", name.text(),
                     entry.file_offset(), name_of(compression), whole_size);
  }
  if (is_concatenated()) return bytes.substr(offset_in_shared, unpacked_size);
  return bytes;
}

const Image* Container::smallest_image() const {
  const auto smallest = std::min_element(images.begin(), images.end(), [](const Image& left, const Image& right) {
    return std::pair(!left.is_readable(), left.unpacked_size) < std::pair(!right.is_readable(), right.unpacked_size);
  });
  return smallest == images.end() ? nullptr : &*smallest;
}

std::string Container::image_list() const {
  std::set<ImageName> names;
  for (const auto& image : images) names.insert(image.name);
  std::string list;
  for (const auto& name : names) list += (list.empty() ? "" : ", ") + name.text();
  return list.empty() ? "no image" : list;
}

std::string Container::repack(const std::function<bool(const Image&)>& keep) const {
  auto packed = bytes.read_at_most(0, container_header_size);
  if (!starts_with_container(packed)) return bytes.read_all();
  std::uint64_t last_kept = bytes.file_offset();
  for (const auto& image : images) {
    if (keep(image) && std::exchange(last_kept, image.entry.file_offset()) != image.entry.file_offset())
      packed += image.entry.read_all();
  }
  const std::uint64_t entry_bytes = packed.size() - container_header_size;
  std::memcpy(&packed[8], &entry_bytes, sizeof entry_bytes);
  return packed;
}

std::string Container::digest() const {
  // FNV-1a over words. Installed tests store these digests, so the function must not change.
  constexpr std::uint64_t chunk_size = 1U << 20U;
  std::uint64_t hash = 0xCBF29CE484222325;
  for (std::uint64_t offset = 0; offset < bytes.size(); offset += chunk_size) {
    auto chunk = bytes.read_at_most(offset, chunk_size);
    chunk.resize((chunk.size() + 7) / 8 * 8);
    for (std::uint64_t at = 0; at < chunk.size(); at += 8) {
      hash = (hash ^ field_at<std::uint64_t>(chunk, at)) * 0x100000001B3;
      hash ^= hash >> 32U;
    }
  }
  return fmt::format("{}:{:016x}", bytes.size(), hash);
}

bool starts_with_container(std::string_view start) {
  return start.size() >= 4 && field_at<std::uint32_t>(start, 0) == container_magic;
}

std::vector<Container> read_containers(const Region& region, ContainerRole role) {
  std::vector<Container> containers;
  for (std::uint64_t offset = 0; offset < region.size();) {
    const auto lead = region.read_at_most(offset, lead_size);
    if (lead.front() == '\0') {
      offset = skip_zeros(region, offset);
    } else {
      offset += containers.emplace_back(read_container_after(lead, region, offset, role)).bytes.size();
    }
  }
  return containers;
}

}  // namespace cuda_portable
