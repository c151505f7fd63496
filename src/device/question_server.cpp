#include "device/question_server.hpp"

namespace cuda_portable {

std::string pack_code_answer(audit::CodeAnswer answer, const std::vector<std::string>& parts) {
  answer.parts = static_cast<std::uint32_t>(parts.size());
  auto bytes = bytes_of_value(answer);
  for (const auto& part : parts) {
    // At least one NUL follows, since PTX must end in one.
    const std::uint64_t size = part.size() / 8 * 8 + 8;
    bytes.append(bytes_of_value(size)).append(part).append(size - part.size(), '\0');
  }
  return bytes.append(audit::room_for_wrapper(parts.size()), '\0');
}

}  // namespace cuda_portable
