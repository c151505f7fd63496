#include "binary/binary.hpp"

#include <elf.h>

#include <algorithm>

#include "binary/ar.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace cuda_portable {
namespace {

constexpr std::uint32_t wrapper_magic = 0x466243B1;
constexpr std::uint32_t device_link_wrapper = 2;
constexpr std::uint64_t longest_magic = 8;

/// Only a container's wrapper says that it came from a device link.
void mark_linked_containers(const ElfFile& elf, std::vector<Container>& containers) {
  const auto* section = elf.find(".nvFatBinSegment");
  if (section == nullptr) return;
  const auto wrappers = elf.contents(*section).read_all();
  std::vector<std::uint64_t> pointers;
  for (std::uint64_t at = 0; at + 8 + elf.word_size() <= wrappers.size(); at += 8) {
    if (elf.number<std::uint32_t>(wrappers, at) == wrapper_magic &&
        elf.number<std::uint32_t>(wrappers, at + 4) == device_link_wrapper) {
      pointers.push_back(at + 8);
    }
  }
  if (pointers.empty()) return;
  const auto linked = elf.follow_pointers(*section, pointers);
  for (auto& container : containers) {
    if (std::find(linked.begin(), linked.end(), container.bytes.file_offset()) != linked.end()) {
      container.role = ContainerRole::linked;
    }
  }
}

Object read_elf_object(const ElfFile& elf) {
  if (elf.machine() == EM_CUDA) throw InputError("is a bare cubin, which this version cannot read");
  Object object{.member = {}, .cpu = elf.cpu_name(), .containers = {}};
  for (const auto& section : elf.sections()) {
    const auto name = elf.name_of(section);
    if (name != ".nv_fatbin" && name != "__nv_relfatbin") continue;
    const auto role = name == ".nv_fatbin" ? ContainerRole::unit : ContainerRole::relocatable;
    for (auto& container : read_containers(elf.contents(section), role)) {
      object.containers.push_back(std::move(container));
    }
  }
  mark_linked_containers(elf, object.containers);
  return object;
}

Object read_raw_fatbin(const Region& region) {
  return {.member = {}, .cpu = {}, .containers = read_containers(region, ContainerRole::unit)};
}

void read_archive_members(const Region& region, Binary& binary) {
  for (const auto& member : read_ar(region, binary.path)) {
    try {
      const auto start = member.contents.read_at_most(0, longest_magic);
      if (ElfFile::matches(start)) {
        binary.objects.push_back(read_elf_object(ElfFile(member.contents)));
      } else if (starts_with_container(start)) {
        binary.objects.push_back(read_raw_fatbin(member.contents));
      } else if (member.name.ends_with(".o") && !start.starts_with("BC\xC0\xDE")) {
        // Other members, and LLVM bitcode from host LTO, are legitimate and hold no fatbin section.
        throw InputError("damaged: not an ELF object");
      } else {
        continue;
      }
      binary.objects.back().member = member.name;
    } catch (const InputError& error) {
      throw InputError("member {}: {}", member.name, error.what());
    }
  }
}

}  // namespace

std::vector<const Container*> Binary::containers() const {
  std::vector<const Container*> all;
  for (const auto& object : objects) {
    for (const auto& container : object.containers) all.push_back(&container);
  }
  return all;
}

std::uint64_t Binary::device_code_bytes() const {
  std::uint64_t bytes = 0;
  for (const auto* container : containers()) bytes += container->bytes.size();
  return bytes;
}

std::string Binary::label(const Object& object) const {
  const auto file = fs::path(path).filename().string();
  return object.member.empty() ? file : fmt::format("{}({})", file, object.member);
}

Binary read_binary(const Region& region, const std::string& path) {
  Binary binary;
  binary.path = path;
  const auto start = region.read_at_most(0, longest_magic);
  if (ElfFile::matches(start)) {
    binary.format = "elf";
    const ElfFile elf(region);
    binary.objects.push_back(read_elf_object(elf));
    binary.dynamic = elf.dynamic_info();
  } else if (starts_with_ar(start)) {
    binary.format = "archive";
    read_archive_members(region, binary);
  } else if (starts_with_container(start)) {
    binary.format = "fatbin";
    binary.objects.push_back(read_raw_fatbin(region));
  } else if (start.empty()) {
    throw InputError("the file is empty");
  } else {
    throw InputError("not an ELF file, an ar archive or a fatbin");
  }
  return binary;
}

Binary read_binary(const std::string& path) {
  try {
    return read_binary(Region::open(path), path);
  } catch (const InputError& error) {
    throw InputError("{}: {}", path, error.what());
  }
}

}  // namespace cuda_portable
