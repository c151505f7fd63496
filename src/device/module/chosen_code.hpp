// The tool's choice for one piece of code that the program gives to the driver.
#pragma once

#include <string_view>

#include "device/audit_protocol.hpp"

namespace cuda_portable::audit {

class ChosenCode {
 public:
  /// A fatbin, its wrapper, a cubin or PTX, which must tell its own size.
  explicit ChosenCode(const void* image);
  explicit ChosenCode(std::string_view bytes);
  ~ChosenCode();
  ChosenCode(const ChosenCode&) = delete;
  ChosenCode& operator=(const ChosenCode&) = delete;

  [[nodiscard]] int load() const { return answer_.load; }
  [[nodiscard]] int error() const { return answer_.error; }
  /// Null where the program's own code is to be loaded.
  [[nodiscard]] const void* replacement() const { return replacement_; }
  [[nodiscard]] std::string_view first_part() const { return first_part_; }
  /// For a library or a link, which the driver may read long after the call.
  void keep_forever() { bytes_ = {}; }

 private:
  void read_answer(std::string_view bytes);

  std::string_view bytes_;
  CodeAnswer answer_;
  std::string_view first_part_;
  const void* replacement_ = nullptr;
};

bool is_fatbin(const void* image);
bool is_fatbin_wrapper(const void* image);

}  // namespace cuda_portable::audit
