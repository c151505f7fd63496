// The module's settings and its log. The module runs in a namespace of the loader's own, on threads that its C library
// has never seen, so it uses no heap, no thread-local storage and no C++ runtime.
#pragma once

#include <sched.h>

#include <atomic>
#include <span>
#include <string_view>

#include "device/audit_protocol.hpp"

namespace cuda_portable::audit {

/// False if the tool's files cannot be read.
bool open_session();
const Settings& settings();
const char* session_folder();
const char* text_at(Offset offset);

template <typename Row>
std::span<const Row> rows_of(Table<Row> table) {
  return {reinterpret_cast<const Row*>(text_at(table.start)), table.size};
}

void log_event(Event event, const char* name = "");

/// Empty if the file cannot be read.
std::string_view map_file(const char* path);
/// Zeroed; null if there is none to be had.
char* map_memory(std::size_t size);
void unmap(std::string_view bytes);

/// Guards all of the module's state. It is never held during a call into the driver.
class StateLock {
 public:
  StateLock() {
    while (held.test_and_set(std::memory_order_acquire)) sched_yield();
  }
  ~StateLock() { held.clear(std::memory_order_release); }
  StateLock(const StateLock&) = delete;
  StateLock& operator=(const StateLock&) = delete;

 private:
  static inline std::atomic_flag held;
};

}  // namespace cuda_portable::audit
