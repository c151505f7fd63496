#include "device/driver_log.hpp"

#include <map>

#include "compat/errors.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::string_view text_between(std::string_view line, std::string_view before, std::string_view after) {
  const auto start = line.find(before);
  if (start == std::string_view::npos) return {};
  line.remove_prefix(start + before.size());
  const auto end = line.find(after);
  return end == std::string_view::npos ? std::string_view() : line.substr(0, end);
}

}  // namespace

std::vector<LoggedFailure> parse_driver_log(std::string_view log) {
  std::map<std::string, int> errors;
  // Lines read "[time][thread][CUDA][E] ...". The error follows the kernel's name on the same thread.
  std::map<std::string, std::string> kernel_of_thread;
  for (const auto& line : split(log, "\n")) {
    if (line.find("[CUDA][E]") == std::string::npos) continue;
    auto& pending = kernel_of_thread[std::string(text_between(line, "][", "]"))];
    if (const auto kernel = text_between(line, "Kernel (", ") cannot be found"); !kernel.empty()) {
      pending = kernel;
      errors.emplace(pending, no_error);
    } else if (const auto error = parse_digits(text_between(line, "Returning ", " ("))) {
      // The driver cuts long lines, and with them a long kernel name's closing text.
      const bool is_lookup = line.find("from cuLibraryGetKernel") != std::string::npos;
      if (!pending.empty() || is_lookup) errors[pending] = *error;
      pending.clear();
    } else if (const auto start = line.find("] Kernel (_Z"); start != std::string::npos) {
      const auto name = std::string_view(line).substr(start + 10);
      pending = name.substr(0, name.find(')'));
    }
  }
  std::vector<LoggedFailure> failures;
  failures.reserve(errors.size());
  for (const auto& [kernel, error] : errors) failures.push_back({kernel, error});
  return failures;
}

}  // namespace cuda_portable
