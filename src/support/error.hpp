#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace cuda_portable {

/// Bad usage or unreadable input: exit code 2.
class InputError : public std::runtime_error {
 public:
  template <typename... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// This machine cannot run the test: exit code 77.
class CannotTest : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// No usable GPU or driver. CUDA_PORTABLE_REQUIRE_GPU turns this skip, and no other, into a failure.
class NoGpu : public CannotTest {
 public:
  using CannotTest::CannotTest;
};

}  // namespace cuda_portable
