// The section table is at a cubin's end, but ptxas and nvlink put the section names, the symbol names and the symbols
// first, in that order. The result is trusted only if it agrees with the section names.
#include "binary/cubin_prefix.hpp"

#include <algorithm>

#include "binary/elf_format.hpp"
#include "binary/prefix_reader.hpp"
#include "os/platform.hpp"

namespace cuda_portable {
namespace {

constexpr std::size_t cubin_header_size = 64;
constexpr std::size_t first_prefix_bytes = 32U << 10U;
constexpr std::string_view names_opening{"\0.shstrtab\0.strtab\0", 19};

/// Each kernel, and nothing else, has a section named after it for its parameters.
std::vector<std::string> kernels_with_parameter_sections(std::string_view section_names) {
  constexpr std::string_view mark{"\0.nv.constant0.", 15};
  std::vector<std::string> kernels;
  for (auto at = find_bytes(section_names, mark, 0); at != std::string_view::npos;
       at = find_bytes(section_names, mark, at + 1)) {
    const auto rest = section_names.substr(at + mark.size());
    kernels.emplace_back(rest.substr(0, rest.find('\0')));
  }
  std::sort(kernels.begin(), kernels.end());
  return kernels;
}

/// nvlink puts function prototypes, which begin with '#', before the other names. No mangled name has that letter, so
/// the search is fast.
std::size_t find_prototypes(std::string_view cubin) {
  for (auto at = cubin.find('#', cubin_header_size + 1); at != std::string_view::npos; at = cubin.find('#', at + 1)) {
    if (cubin[at - 1] == '\0') return at - 1;
  }
  return std::string_view::npos;
}

}  // namespace

std::optional<std::vector<std::string>> find_kernels_in_prefix(std::string_view prefix, bool& out_needs_more) {
  constexpr std::size_t symbol_size = 24;
  out_needs_more = prefix.starts_with("\177ELF\2\1") && prefix.size() > cubin_header_size &&
                   prefix.substr(cubin_header_size).starts_with(names_opening);
  if (!out_needs_more) return std::nullopt;
  const auto opening = find_bytes(prefix, names_opening, cubin_header_size + 1);
  const auto names_start = std::min(opening, find_prototypes(prefix.substr(0, opening)));
  // The table of symbols opens with one that is all zeros.
  const auto names_end = find_bytes(prefix, std::string(symbol_size, '\0'), opening);
  const auto first_symbol = prefix.find_first_not_of('\0', names_end);
  if (first_symbol == std::string_view::npos) return std::nullopt;

  const auto names = prefix.substr(names_start, names_end + 1 - names_start);
  const auto sections = field_at<std::uint16_t>(prefix, 60);

  std::vector<std::string> kernels;
  std::size_t name_bytes = 0;
  for (auto at = first_symbol / 8 * 8; at + symbol_size <= prefix.size(); at += symbol_size) {
    const auto name = field_at<std::uint32_t>(prefix, at);
    const auto section = field_at<std::uint16_t>(prefix, at + 6);
    const bool is_past_table =
        name >= names.size() || (section >= sections && section < SHN_LORESERVE) || name_bytes > names.size();
    if (is_past_table) {
      out_needs_more = false;
      std::sort(kernels.begin(), kernels.end());
      if (kernels != kernels_with_parameter_sections(prefix.substr(cubin_header_size, names_start - cubin_header_size)))
        break;
      return kernels;
    }
    const bool is_function = (field_at<std::uint8_t>(prefix, at + 4) & 0xFU) == STT_FUNC;
    if (is_function && (field_at<std::uint8_t>(prefix, at + 5) & kernel_entry_mark) != 0 && section != SHN_UNDEF) {
      name_bytes += kernels.emplace_back(string_at(names, name)).size();
    }
  }
  return std::nullopt;
}

std::optional<std::vector<std::string>> read_kernels_from_prefix(const Image& image) {
  if (image.name.kind != ImageKind::cubin || image.compression == Compression::none || image.is_concatenated())
    return std::nullopt;
  PrefixReader reader(image);
  bool needs_more = true;
  // Past half of the image there is nothing left to gain.
  for (auto size = first_prefix_bytes; needs_more && size <= image.unpacked_size / 2; size *= 2) {
    const auto prefix = reader.extend_to(size);
    if (!prefix) break;
    if (auto kernels = find_kernels_in_prefix(*prefix, needs_more)) return kernels;
  }
  return std::nullopt;
}

}  // namespace cuda_portable
