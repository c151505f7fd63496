#include "device/driver_log.hpp"

#include <map>

#include "compat/errors.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

struct LogEntry {
  std::string_view thread;
  std::string_view message;
};

/// Entries read "[time][thread][CUDA][E] message". The driver cuts a long one short, and its newline with it.
std::vector<LogEntry> error_entries(std::string_view log) {
  constexpr std::string_view mark = "][CUDA][E] ";
  std::vector<LogEntry> entries;
  for (auto at = log.find(mark); at != std::string_view::npos; at = log.find(mark, at + 1)) {
    const auto thread_start = log.rfind('[', at) + 1;
    const auto rest = log.substr(at + mark.size());
    entries.push_back({log.substr(thread_start, at - thread_start), rest.substr(0, rest.find_first_of("[\n"))});
  }
  return entries;
}

/// The word after `start`, if the message begins with it.
std::string_view word_after(std::string_view message, std::string_view start) {
  if (!message.starts_with(start)) return {};
  message.remove_prefix(start.size());
  return message.substr(0, message.find_first_of(" )"));
}

}  // namespace

std::vector<LoggedFailure> parse_driver_log(std::string_view log) {
  std::map<std::string, int> errors;
  // The error follows the kernel's name on the same thread.
  std::map<std::string_view, std::string> kernel_of_thread;
  for (const auto& [thread, message] : error_entries(log)) {
    auto& pending = kernel_of_thread[thread];
    if (const auto kernel = word_after(message, "Kernel ("); !kernel.empty()) {
      pending = kernel;
    } else if (const auto error = parse_digits(word_after(message, "Returning "))) {
      // The driver also looks for kernels of its own accord, and then no call fails.
      const auto call = message.substr(message.rfind(' ') + 1);
      const bool uses_kernel =
          call.starts_with("cuLaunch") || call.ends_with("GetFunction") || call.starts_with("cuFunc");
      const bool is_for_pending = uses_kernel && !pending.empty() && !pending.starts_with('$');
      if (is_for_pending || call == "cuLibraryGetKernel") errors[pending] = *error;
      pending.clear();
    }
  }
  std::vector<LoggedFailure> failures;
  failures.reserve(errors.size());
  for (const auto& [kernel, error] : errors) failures.push_back({kernel, error});
  return failures;
}

int find_logged_fault(std::string_view log) {
  for (const auto& entry : error_entries(log)) {
    const int error = parse_digits(word_after(entry.message, "Returning ")).value_or(no_error);
    if (is_device_fault(error)) return error;
  }
  return no_error;
}

}  // namespace cuda_portable
