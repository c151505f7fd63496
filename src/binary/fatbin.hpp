#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "os/region.hpp"
#include "support/arch.hpp"
#include "support/version.hpp"

namespace cuda_portable {

enum class Compression { none, lz4, zstd, unknown };
std::string_view name_of(Compression compression);

/// The largest image seen in NVIDIA's libraries unpacks to 134 MB.
inline constexpr std::uint64_t max_image_bytes = std::uint64_t{512} << 20U;
void require_image_within_limit(std::uint64_t bytes, std::uint64_t offset);

struct Image {
  mutable ImageName name;  ///< As its header says, until `correct_ptx_target` has read its text
  mutable bool is_target_read = false;
  std::uint16_t stored_kind = 0;
  /// The PTX ISA version, the toolkit of Tile IR, or 1.<ELF ABI version> for a cubin.
  std::uint16_t version_major = 0;
  std::uint16_t version_minor = 0;
  Compression compression = Compression::none;
  bool is_debug = false;
  bool is_obfuscated = false;
  bool is_suffix_implied = false;  ///< An `a` cubin that was asked for as a plain one, as Tile code is
  Region entry;                    ///< Header and payload
  Region payload;
  std::uint64_t unpacked_size = 0;
  /// Under `nvcc --concat` several images share one entry, whose payload unpacks to all of them.
  std::uint64_t shared_size = 0;
  std::uint64_t offset_in_shared = 0;

  [[nodiscard]] Version version() const { return {version_major, version_minor}; }
  [[nodiscard]] bool is_concatenated() const { return shared_size != 0; }
  /// Of a shared entry, its part.
  [[nodiscard]] std::uint64_t stored_size() const;
  /// A cubin or PTX whose payload we can unpack.
  [[nodiscard]] bool is_readable() const;
  [[nodiscard]] std::string unpack() const;
  /// A header may say compute_90 of PTX for sm_90a, and the text decides. Unpacks only the start, and only of plain
  /// PTX. Gives whether the name changed.
  bool correct_ptx_target() const;
  /// The same, but what is not compressed stays in the file.
  [[nodiscard]] Region contents() const {
    return compression == Compression::none && !is_concatenated() ? payload : Region::of(unpack());
  }
};

enum class ContainerRole {
  unit,         ///< One translation unit, loaded by itself
  linked,       ///< The result of a device link
  relocatable,  ///< Input to a device link, from __nv_relfatbin
  embedded,     ///< Outside the named sections; the program loads it itself, if it wants it
  bare,         ///< A cubin or PTX file, with no headers of ours around it
};

struct Container {
  Region bytes;
  ContainerRole role = ContainerRole::unit;
  std::vector<Image> images;

  /// The cheapest to unpack; null if there is none.
  [[nodiscard]] const Image* smallest_image() const;
  /// "sm_80, compute_80"
  [[nodiscard]] std::string image_list() const;
  /// A valid container that holds only the images that `keep` accepts.
  [[nodiscard]] std::string repack(const std::function<bool(const Image&)>& keep) const;
  /// Identifies the same container in an object and in the binary that it was linked into.
  [[nodiscard]] std::string digest() const;
};

bool starts_with_container(std::string_view start);
Container read_container(const Region& region, std::uint64_t offset, ContainerRole role);
/// Reads the headers of the containers that fill `region`.
std::vector<Container> read_containers(const Region& region, ContainerRole role);

}  // namespace cuda_portable
