#include "device/module/objects.hpp"

#include <dlfcn.h>

#include <cstring>

#include "device/module/session.hpp"

namespace cuda_portable::audit {
namespace {

/// Where the direct call or jump that starts at `code` leads; 0 for any other instruction.
ElfW(Addr) branch_target(const char* code, ElfW(Addr) address) {
  std::int32_t word = 0;
#if defined(__aarch64__)
  std::memcpy(&word, code, sizeof word);
  const bool is_branch = address % 4 == 0 && (word & 0x7C000000) == 0x14000000;
  return is_branch ? address + static_cast<ElfW(Addr)>(word << 6 >> 4) : 0;
#else
  std::memcpy(&word, code + 1, sizeof word);
  return *code == '\xE8' || *code == '\xE9' ? address + 5 + static_cast<ElfW(Addr)>(word) : 0;
#endif
}

}  // namespace

const link_map* object_at(const void* address) {
  Dl_info info{};
  void* object = nullptr;
  return dladdr1(address, &info, &object, RTLD_DL_LINKMAP) == 0 ? nullptr : static_cast<const link_map*>(object);
}

ObjectFile::ObjectFile(const link_map* object) {
  if (object == nullptr) return;
  base_ = object->l_addr;
  bytes_ = map_file(object->l_name[0] == '\0' ? "/proc/self/exe" : object->l_name);
}

ObjectFile::~ObjectFile() { unmap(bytes_); }

template <typename Row>
std::span<const Row> ObjectFile::rows_at(std::size_t offset, std::size_t bytes) const {
  if (offset > bytes_.size() || bytes > bytes_.size() - offset) return {};
  return {reinterpret_cast<const Row*>(bytes_.data() + offset), bytes / sizeof(Row)};
}

std::span<const ObjectFile::Section> ObjectFile::sections() const {
  const auto header = rows_at<ElfW(Ehdr)>(0, sizeof(ElfW(Ehdr)));
  if (header.empty()) return {};
  return rows_at<Section>(header[0].e_shoff, header[0].e_shnum * sizeof(Section));
}

void* ObjectFile::function(std::string_view name) const {
  const auto all = sections();
  for (const auto& section : all) {
    if ((section.sh_type != SHT_SYMTAB && section.sh_type != SHT_DYNSYM) || section.sh_link >= all.size()) continue;
    const auto names = rows_at<char>(all[section.sh_link].sh_offset, all[section.sh_link].sh_size);
    for (const auto& symbol : rows_at<ElfW(Sym)>(section.sh_offset, section.sh_size)) {
      const bool is_defined = symbol.st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol.st_info) == STT_FUNC;
      if (!is_defined || symbol.st_name + name.size() >= names.size()) continue;
      if (name != &names[symbol.st_name]) continue;
      return reinterpret_cast<void*>(base_ + symbol.st_value);  // NOLINT(performance-no-int-to-ptr)
    }
  }
  return nullptr;
}

bool ObjectFile::calls(const void* function) const {
  constexpr std::size_t longest_branch = 5;
  const auto wanted = reinterpret_cast<ElfW(Addr)>(function) - base_;
  for (const auto& section : sections()) {
    if ((section.sh_flags & SHF_EXECINSTR) == 0 || function == nullptr) continue;
    const auto code = rows_at<char>(section.sh_offset, section.sh_size);
    for (std::size_t at = 0; at + longest_branch <= code.size(); ++at) {
      if (branch_target(&code[at], section.sh_addr + at) == wanted) return true;
    }
  }
  return false;
}

}  // namespace cuda_portable::audit
