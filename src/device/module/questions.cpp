#include "device/module/questions.hpp"

#include <cstring>

#include "device/module/session.hpp"
#include "device/posix/socket_io.hpp"

namespace cuda_portable::audit {

std::string_view ask_tool(Topic topic, std::span<const std::string_view> parts, int load) {
  // One connection for each question needs no care for threads or for fork.
  const int end = open_socket(session_folder(), connect);
  if (end < 0) return {};
  const QuestionHeader header{topic, getpid(), load, static_cast<std::uint32_t>(parts.size())};
  std::uint64_t size = 0;
  const bool is_answered =
      send_all(end, &header, sizeof header) &&
      std::all_of(parts.begin(), parts.end(), [&](std::string_view part) { return send_part(end, part); }) &&
      receive_all(end, &size, sizeof size) && size != 0;
  std::string_view answer;
  if (char* bytes = is_answered ? map_memory(size) : nullptr) {
    if (receive_all(end, bytes, size)) {
      answer = {bytes, size};
    } else {
      unmap({bytes, size});
    }
  }
  close(end);
  return answer;
}

KernelAnswer ask_for_kernel(int load, std::string_view symbol) {
  const auto bytes = ask_tool(Topic::kernel, {&symbol, 1}, load);
  KernelAnswer answer;
  if (bytes.size() == sizeof answer) std::memcpy(&answer, bytes.data(), sizeof answer);
  unmap(bytes);
  return answer;
}

}  // namespace cuda_portable::audit
