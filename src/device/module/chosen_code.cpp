#include "device/module/chosen_code.hpp"

#include <elf.h>

#include <cstring>

#include "device/module/driver_api.hpp"
#include "device/module/questions.hpp"
#include "device/module/session.hpp"

namespace cuda_portable::audit {
namespace {

template <typename Value>
Value value_at(const void* start, std::size_t offset = 0) {
  Value value;
  std::memcpy(&value, static_cast<const char*>(start) + offset, sizeof value);
  return value;
}

/// Stops at the end of a text that is shorter than the mark.
bool has_mark(const void* image, std::string_view mark) {
  return image != nullptr && std::strncmp(static_cast<const char*>(image), mark.data(), mark.size()) == 0;
}

std::size_t size_of_cubin(const void* image) {
  const auto header = value_at<Elf64_Ehdr>(image);
  const auto section = [&](std::size_t index) {
    return value_at<Elf64_Shdr>(image, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const std::size_t count = header.e_shnum == 0 && header.e_shoff != 0 ? section(0).sh_size : header.e_shnum;
  auto size =
      std::max(header.e_shoff + count * sizeof(Elf64_Shdr), header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr));
  for (std::size_t index = 1; index < count; ++index) {
    // NVIDIA's own types include some that take no room in the file.
    if (const auto each = section(index); each.sh_type <= SHT_STRTAB)
      size = std::max(size, each.sh_offset + each.sh_size);
  }
  return size;
}

std::string_view bytes_of_image(const void* image) {
  constexpr std::size_t fatbin_header_size = 16;
  const auto* start = static_cast<const char*>(image);
  if (image == nullptr) return {};
  if (is_fatbin(image)) return {start, fatbin_header_size + value_at<std::uint64_t>(image, 8)};
  return {start, has_mark(image, ELFMAG) ? size_of_cubin(image) : std::strlen(start)};
}

std::string_view ask_about_wrapper(const FatbinWrapper& wrapper) {
  std::size_t count = 1;
  while (wrapper.version == 2 && wrapper.link_inputs != nullptr && wrapper.link_inputs[count - 1] != nullptr) ++count;
  char* room = map_memory(count * sizeof(std::string_view));
  if (room == nullptr) return {};
  const std::span parts(reinterpret_cast<std::string_view*>(room), count);
  for (std::size_t at = 0; at < count; ++at)
    parts[at] = bytes_of_image(at == 0 ? wrapper.fatbin : wrapper.link_inputs[at - 1]);
  const auto answer = ask_tool(Topic::code, parts);
  unmap({room, parts.size_bytes()});
  return answer;
}

}  // namespace

bool is_fatbin(const void* image) { return has_mark(image, "\x50\xED\x55\xBA"); }
bool is_fatbin_wrapper(const void* image) { return has_mark(image, "\xB1\x43\x62\x46"); }

ChosenCode::ChosenCode(std::string_view bytes) { read_answer(ask_tool(Topic::code, {&bytes, 1})); }

ChosenCode::ChosenCode(const void* image) {
  if (!is_fatbin_wrapper(image)) {
    const auto bytes = bytes_of_image(image);
    read_answer(ask_tool(Topic::code, {&bytes, 1}));
    return;
  }
  const auto theirs = value_at<FatbinWrapper>(image);
  read_answer(ask_about_wrapper(theirs));
  if (!is_fatbin(replacement_)) return;
  // The answer ends with room for a wrapper and its list.
  char* room = const_cast<char*>(bytes_.data()) + bytes_.size() - room_for_wrapper(answer_.parts);
  auto* ours = reinterpret_cast<FatbinWrapper*>(room);
  auto* inputs = reinterpret_cast<const void**>(ours + 1);
  *ours = {theirs.magic, theirs.version, replacement_, answer_.parts > 1 ? inputs : theirs.link_inputs};
  const char* next = first_part_.data() + first_part_.size();
  for (std::uint32_t part = 1; part < answer_.parts; ++part) {
    *inputs++ = next + sizeof(std::uint64_t);
    next += sizeof(std::uint64_t) + value_at<std::uint64_t>(next);
  }
  replacement_ = ours;
}

ChosenCode::~ChosenCode() { unmap(bytes_); }

void ChosenCode::read_answer(std::string_view bytes) {
  if (bytes.empty()) return;
  answer_ = value_at<CodeAnswer>(bytes.data());
  if (answer_.parts == 0) return unmap(bytes);
  bytes_ = bytes;
  first_part_ = {bytes.data() + sizeof answer_ + sizeof(std::uint64_t),
                 value_at<std::uint64_t>(bytes.data(), sizeof answer_)};
  replacement_ = first_part_.data();
}

}  // namespace cuda_portable::audit
