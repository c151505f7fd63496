#include "stand_in/ptx_carriers.hpp"

#include <algorithm>

#include "binary/elf.hpp"
#include "binary/formats.hpp"

namespace cuda_portable {
namespace {

template <typename Integer>
void put_field(std::string& bytes, std::size_t offset, Integer value) {
  bytes.replace(offset, sizeof value, reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

std::optional<std::string> ptx_inside_cubin(const Image& cubin) {
  if (!cubin.is_readable()) return std::nullopt;
  const ElfFile elf(cubin.contents());
  std::string text;
  for (const auto& section : elf.sections()) {
    if (elf.name_of(section).starts_with(".nv_debug_ptx_txt")) text += elf.contents(section).read_all();
  }
  std::replace(text.begin(), text.end(), '\0', '\n');
  text.insert(0, "\n");
  const bool is_one_module = text.find("\n.version") == text.rfind("\n.version");
  return is_one_module && starts_with_ptx(text) ? std::optional(text) : std::nullopt;
}

std::string container_of_ptx(const Container& container, const Image& original, const std::string& ptx,
                             const ImageName& target) {
  constexpr std::uint64_t packing_and_suffix_flags = 0x30F000;
  constexpr std::uint64_t specific_suffix_flag = 0x100000;
  const auto header_size = field_at<std::uint32_t>(original.entry.read_at_most(0, 8), 4);
  auto entry = original.entry.read_at_most(0, header_size);
  const std::uint64_t payload_size = ptx.size() / 8 * 8 + 8;
  const auto flags = field_at<std::uint64_t>(entry, 0x28) & ~packing_and_suffix_flags;
  put_field(entry, 0x08, payload_size);
  put_field(entry, 0x10, std::uint32_t{0});
  put_field(entry, 0x1C, target.sm);
  put_field(entry, 0x28, target.suffix == Suffix::specific ? flags | specific_suffix_flag : flags);
  put_field(entry, 0x38, std::uint64_t{0});
  entry.append(ptx).append(payload_size - ptx.size(), '\0');
  auto header = container.repack([](const Image&) { return false; });
  put_field(header, 8, std::uint64_t{entry.size()});
  return header + entry;
}

}  // namespace cuda_portable
