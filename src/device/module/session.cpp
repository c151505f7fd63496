#include "device/module/session.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace cuda_portable::audit {
namespace {

std::string_view settings_bytes;
std::array<char, PATH_MAX> events_path;
std::array<char, PATH_MAX> folder_path;

}  // namespace

std::string_view map_file(const char* path) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  struct stat status {};
  const auto size = fstat(descriptor, &status) == 0 ? static_cast<std::size_t>(status.st_size) : 0;
  const void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor, 0);
  close(descriptor);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): MAP_FAILED
  return start == MAP_FAILED ? std::string_view() : std::string_view(static_cast<const char*>(start), size);
}

void unmap(std::string_view bytes) {
  if (!bytes.empty()) munmap(const_cast<char*>(bytes.data()), bytes.size());
}

char* map_memory(std::size_t size) {
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start == MAP_FAILED ? nullptr : static_cast<char*>(start);  // NOLINT(performance-no-int-to-ptr)
}

bool open_session() {
  const char* folder = std::getenv(folder_variable);
  if (folder == nullptr) return false;
  std::array<char, PATH_MAX> settings_path{};
  std::snprintf(settings_path.data(), settings_path.size(), "%s/%s", folder, settings_file);
  std::snprintf(events_path.data(), events_path.size(), "%s/%s", folder, events_file);
  std::snprintf(folder_path.data(), folder_path.size(), "%s", folder);
  settings_bytes = map_file(settings_path.data());
  return settings_bytes.size() >= sizeof(Settings);
}

const Settings& settings() { return *reinterpret_cast<const Settings*>(settings_bytes.data()); }

const char* session_folder() { return folder_path.data(); }

const char* text_at(Offset offset) { return settings_bytes.data() + offset; }

void log_event(Event event, const char* name) {
  // Opened each time, since a program may close descriptors that it does not know.
  const int descriptor = open(events_path.data(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor < 0) return;
  event.process = getpid();
  event.thread = static_cast<int>(syscall(SYS_gettid));
  event.name_bytes = static_cast<std::uint32_t>(std::strlen(name));
  const std::array<iovec, 2> record{{{&event, sizeof event}, {const_cast<char*>(name), event.name_bytes}}};
  [[maybe_unused]] const auto written = writev(descriptor, record.data(), record.size());
  close(descriptor);
}

}  // namespace cuda_portable::audit
