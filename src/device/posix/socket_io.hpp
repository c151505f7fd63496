// Both ends of the socket between the tool and its audit module. The module shares this, so it needs no library.
#pragma once

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string_view>

#include "device/audit_protocol.hpp"

namespace cuda_portable::audit {

/// A socket after `attach`, which is bind or connect; -1 on failure.
inline int open_socket(const char* folder, int (*attach)(int, const sockaddr*, socklen_t)) {
  // The folder's own path may be too long for a socket's address.
  const int opened = open(folder, O_PATH | O_CLOEXEC);
  if (opened < 0) return -1;
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  std::snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", opened, socket_file);
  const int end = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const bool is_attached = end >= 0 && attach(end, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  close(opened);
  if (!is_attached && end >= 0) close(end);
  return is_attached ? end : -1;
}

template <typename Step>
bool transfer_all(std::size_t size, const Step& step) {
  for (std::size_t done = 0; done < size;) {
    const auto count = step(done);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return true;
}

inline bool send_all(int end, const void* bytes, std::size_t size) {
  return transfer_all(size, [&](std::size_t done) {
    return send(end, static_cast<const char*>(bytes) + done, size - done, MSG_NOSIGNAL);
  });
}

inline bool receive_all(int end, void* bytes, std::size_t size) {
  return transfer_all(size,
                      [&](std::size_t done) { return recv(end, static_cast<char*>(bytes) + done, size - done, 0); });
}

inline bool send_part(int end, std::string_view part) {
  const std::uint64_t size = part.size();
  return send_all(end, &size, sizeof size) && send_all(end, part.data(), part.size());
}

}  // namespace cuda_portable::audit
