// What a cubin or PTX says of itself. A file of either is presented as a container of one image.
#include <algorithm>
#include <utility>

#include "binary/cubin_records.hpp"
#include "binary/formats.hpp"
#include "binary/prefix_reader.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

Object object_of_one_image(const Region& region, const ImageName& name, const Version& version) {
  require_image_within_limit(region.size(), region.file_offset());
  Image image;
  image.name = name;
  image.version_major = static_cast<std::uint16_t>(version.major_number());
  image.version_minor = static_cast<std::uint16_t>(version.minor_number());
  image.entry = image.payload = region;
  image.unpacked_size = region.size();
  Object object;
  object.containers.push_back({region, ContainerRole::bare, {image}});
  return object;
}

/// The words of PTX's opening lines, without comments.
std::vector<std::string> opening_words(std::string_view text, std::size_t most = 4) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string> words;
  while (!(text = trim(text)).empty() && words.size() < most) {
    const std::string_view closing = text.starts_with("//") ? "\n" : text.starts_with("/*") ? "*/" : "";
    const auto end = closing.empty() ? std::max<std::size_t>(1, text.find_first_of(" \t\r\n,")) : text.find(closing, 2);
    if (closing.empty()) words.emplace_back(text.substr(0, end));
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + closing.size());
  }
  return words;
}

/// From ABI 8 the mark of `a` has moved with the toolkit, and `f` is only in the note that repeats ptxas's command
/// line.
Suffix read_new_suffix(const ElfFile& elf, int sm) {
  constexpr std::uint32_t specific_bit = 0x8;
  const auto text = read_toolkit_note(elf);
  const auto names = [&](char letter) { return text.find(fmt::format("sm_{}{}", sm, letter)) != std::string::npos; };
  const auto* compat = elf.find(".nv.compat");
  if (names('a') || (sm >= 90 && (elf.flags() & specific_bit) != 0) ||
      (compat != nullptr && marks_specific_architecture(elf.contents(*compat).read_all()))) {
    return Suffix::specific;
  }
  return names('f') ? Suffix::family : Suffix::none;
}

}  // namespace

bool starts_with_ptx(std::string_view start) {
  const auto words = opening_words(start);
  return words.size() >= 3 && words[0] == ".version" && Version::parse(words[1]) && words[2] == ".target";
}

bool Image::correct_ptx_target() const {
  if (!name.is_plain_ptx() || !is_readable() || std::exchange(is_target_read, true)) return false;
  const auto start = [&](std::uint64_t size) {
    size = std::min(size, unpacked_size);
    if (compression == Compression::none) return payload.read_at_most(offset_in_shared, size);
    return is_concatenated() ? unpack() : std::string(PrefixReader(*this).extend_to(size).value_or(""));
  };
  // The fifth word shows that the fourth is whole.
  constexpr std::uint64_t usual_opening = 1024;
  auto words = opening_words(start(usual_opening), 5);
  if (words.size() < 5) words = opening_words(start(format_probe_bytes), 5);
  const auto stated = words.size() >= 4 && words[2] == ".target" ? ImageName::parse(words[3]) : std::nullopt;
  // The driver picks by the header, so text for an older GPU reaches no further than the header says.
  if (!stated || (stated->sm <= name.sm && stated->suffix == Suffix::none)) return false;
  name = {ImageKind::ptx, stated->sm, stated->suffix};
  return true;
}

Object read_bare_ptx(const Region& region) {
  const auto words = opening_words(region.read_at_most(0, format_probe_bytes));
  auto name = words.size() == 4 ? ImageName::parse(words[3]) : std::nullopt;
  if (!name) throw InputError("damaged: this PTX's .target is no architecture");
  name->kind = ImageKind::ptx;
  return object_of_one_image(region, *name, Version::parse(words[1]).value_or(Version()));
}

Object read_bare_cubin(const Region& region) {
  const ElfFile elf(region);
  const bool is_old_layout = elf.abi_version() <= 7;
  ImageName name{ImageKind::cubin, static_cast<int>((elf.flags() >> (is_old_layout ? 0U : 8U)) & 0xFFU), Suffix::none};
  if (!is_old_layout) name.suffix = read_new_suffix(elf, name.sm);
  if (is_old_layout && (elf.flags() & 0x800U) != 0) name.suffix = Suffix::specific;
  if (elf.abi_version() > 8) name.kind = ImageKind::other;
  return object_of_one_image(region, name, Version(1, elf.abi_version()));
}

}  // namespace cuda_portable
