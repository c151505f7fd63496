#include "synthetic.hpp"

#include <fmt/format.h>

#include <array>

#include "compat/facts.hpp"
#include "support/text.hpp"

namespace cuda_portable::synthetic {
namespace {

template <typename Value>
std::string bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

void pad(std::string& bytes) { bytes.resize((bytes.size() + 7) / 8 * 8); }

std::uint32_t add_name(std::string& table, const std::string& name) {
  const auto offset = static_cast<std::uint32_t>(table.size());
  table += name + '\0';
  return offset;
}

struct FileHeader {
  std::array<char, EI_NIDENT> identity{'\177', 'E', 'L', 'F', ELFCLASS64, 1, 1};
  std::uint16_t type = 0;
  std::uint16_t machine = 0;
  std::uint32_t version = 0;
  std::uint64_t entry = 0;
  std::uint64_t segments_offset = 0;
  std::uint64_t sections_offset = 0;
  std::uint32_t flags = 0;
  std::uint16_t header_size = 0;
  std::uint16_t segment_size = 0;
  std::uint16_t segment_count = 0;
  std::uint16_t section_size = 64;
  std::uint16_t section_count = 0;
  std::uint16_t names_index = 0;
};

struct SectionHeader {
  std::uint32_t name;
  std::uint32_t type;
  std::uint64_t flags;
  std::uint64_t address;
  std::uint64_t offset;
  std::uint64_t size;
  std::uint32_t link;
  std::uint32_t info;
  std::uint64_t alignment;
  std::uint64_t entry_size;
};

struct SymbolRecord {
  std::uint32_t name;
  std::uint8_t info;
  std::uint8_t other;
  std::uint16_t section;
  std::uint64_t value;
  std::uint64_t size;
};

std::string elf_file(FileHeader header, std::vector<Section> sections, const std::vector<Symbol>& symbols) {
  std::string table = bytes_of(SymbolRecord{});
  std::string names(1, '\0');
  for (const auto& each : symbols)
    table += bytes_of(SymbolRecord{add_name(names, each.name), each.info, each.other, each.section, 0, each.size});
  const auto strings_index = static_cast<std::uint16_t>(sections.size() + 2);
  sections.push_back({".symtab", table, SHT_SYMTAB, strings_index});
  sections.push_back({".strtab", "", SHT_STRTAB});
  std::vector<std::uint32_t> name_offsets;
  for (const auto& section : sections) name_offsets.push_back(add_name(names, section.name));
  sections.back().bytes = names;

  std::string file(sizeof header, '\0');
  std::string headers = bytes_of(SectionHeader{});
  for (std::size_t index = 0; index < sections.size(); ++index) {
    const auto& each = sections[index];
    headers += bytes_of(SectionHeader{name_offsets[index], each.type, 0, 0, file.size(), each.bytes.size(), each.link,
                                      each.info, 8, 0});
    pad(file += each.bytes);
  }
  header.sections_offset = file.size();
  header.section_count = static_cast<std::uint16_t>(strings_index + 1);
  header.names_index = strings_index;
  return file.replace(0, sizeof header, bytes_of(header)) + headers;
}

/// A valid frame of one block that is stored as it is.
std::string as_zstd(const std::string& bytes) {
  const auto size = static_cast<std::uint32_t>(bytes.size());
  return "\x28\xB5\x2F\xFD\xA0" + bytes_of(size) + bytes_of(size << 3U | 1U).substr(0, 3) + bytes;
}

struct EntryHeader {
  std::uint16_t kind = 0;
  std::uint16_t format = 0x101;
  std::uint32_t header_size = 64;
  std::uint64_t payload_size = 0;
  std::uint32_t packed_size = 0;
  std::uint32_t options = 0;
  std::uint16_t minor = 7;
  std::uint16_t major = 1;
  std::uint32_t sm = 0;
  std::uint64_t identifier = 0;
  std::uint64_t flags = 0x11;
  std::uint64_t unused = 0;
  std::uint64_t unpacked_size = 0;
};

}  // namespace

std::string ptx(const Unit& unit, const ImageName& name) {
  auto text = fmt::format(".version {}\n.target {}\n", facts().toolkit(unit.toolkit)->ptx.text(),
                          ImageName{ImageKind::cubin, name.sm, name.suffix}.text());
  for (const auto& variable : unit.variables) text += fmt::format(".global .align 4 .b8 {}[16];\n", variable);
  for (const auto& kernel : unit.kernels)
    text += fmt::format(".visible .entry {}(.param .align 8 .b8 p[{}])\n{{\nst.global.u32 [%rd1], 1;\nret;\n}}\n",
                        kernel, unit.parameter_bytes);
  return text;
}

std::string cubin(const Unit& unit, const ImageName& name) {
  constexpr std::uint64_t store_instruction = 0x986;
  std::vector<Section> sections;
  std::vector<Symbol> symbols;
  for (const auto& kernel : unit.kernels) {
    sections.push_back({".text." + kernel, bytes_of(store_instruction) + std::string(8, '\0')});
    const auto text = static_cast<std::uint16_t>(sections.size());
    sections.push_back({".nv.info." + kernel, "\x03\x19" + bytes_of(unit.parameter_bytes), SHT_LOPROC, 0, text});
    symbols.push_back({kernel, symbol_info(STB_GLOBAL, STT_FUNC), text, 0x10});
  }
  sections.push_back({".nv.global", ""});
  for (const auto& variable : unit.variables)
    symbols.push_back(
        {variable, symbol_info(STB_LOCAL, STT_OBJECT), static_cast<std::uint16_t>(sections.size()), 0, 16});
  FileHeader header;
  header.identity[EI_OSABI] = 0x33;
  header.identity[EI_ABIVERSION] = 7;
  header.machine = EM_CUDA;
  header.version = static_cast<std::uint32_t>(unit.toolkit.major_number() * 10 + unit.toolkit.minor_number());
  header.flags = static_cast<std::uint32_t>(name.sm) | (name.suffix == Suffix::specific ? 0x800U : 0U);
  return elf_file(header, sections, symbols);
}

std::string entries(const Unit& unit) {
  std::string all;
  for (const auto& text : split(unit.images, " ")) {
    const auto name = ImageName::parse(text).value();
    const bool is_ptx = name.kind == ImageKind::ptx;
    auto payload = is_ptx ? ptx(unit, name) + '\0' : cubin(unit, name);
    EntryHeader header{.kind = static_cast<std::uint16_t>(is_ptx                        ? 1
                                                          : name.kind == ImageKind::lto ? 8
                                                                                        : 2),
                       .sm = static_cast<std::uint32_t>(name.sm)};
    if (is_ptx) {
      const auto& version = facts().toolkit(unit.toolkit)->ptx;
      header.major = static_cast<std::uint16_t>(version.major_number());
      header.minor = static_cast<std::uint16_t>(version.minor_number());
    }
    header.flags |= name.suffix == Suffix::specific ? 0x100000U : name.suffix == Suffix::family ? 0x200000U : 0U;
    if (unit.is_zstd) {
      header.flags |= 0x8000U;
      header.unpacked_size = payload.size();
      payload = as_zstd(payload);
      header.packed_size = static_cast<std::uint32_t>(payload.size());
    }
    pad(payload);
    header.payload_size = payload.size();
    all += bytes_of(header) + payload;
  }
  return all;
}

std::string container_of_entries(const std::string& bytes) {
  return bytes_of(std::uint64_t{0x00100001BA55ED50}) + bytes_of(std::uint64_t{bytes.size()}) + bytes;
}

std::string object(std::vector<Section> sections, const std::vector<Symbol>& symbols) {
  FileHeader header;
  header.type = ET_REL;
  header.machine = EM_X86_64;
  return elf_file(header, std::move(sections), symbols);
}

std::string object_of_units(const std::vector<Unit>& units, const std::string& data,
                            const std::vector<Symbol>& symbols) {
  std::string containers;
  for (const auto& unit : units) containers += container(unit);
  return object({{".nv_fatbin", containers}, {".rodata", data}}, symbols);
}

std::string archive(const std::vector<std::pair<std::string, std::string>>& members) {
  std::string bytes = "!<arch>\n";
  for (const auto& [name, contents] : members)
    bytes += fmt::format("{:<48}{:<10}`\n{}", name + "/", contents.size(), contents);
  return bytes;
}

std::unique_ptr<DeviceCode> read(const std::string& bytes, const std::string& path) {
  return std::make_unique<DeviceCode>(read_binary(Region::of(bytes), path));
}

}  // namespace cuda_portable::synthetic
