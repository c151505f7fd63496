#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "device/audit_protocol.hpp"
#include "os/files.hpp"
#include "support/version.hpp"

namespace cuda_portable {

/// What the user's code is told in place of the truth.
struct Pretence {
  GpuLimits gpu;
  std::string gpu_name;
  std::uint64_t memory = 0;  ///< 0 for the real GPU's
  std::optional<Version> driver_cuda;
  std::optional<Version> newest_look_up;  ///< For a driver whose cuGetProcAddress refuses any newer version
};

struct AuditEvent : audit::Event {
  std::string name;
};

/// Empty if the module never ran: a static program, another C library, an emulator.
struct AuditLog {
  std::vector<AuditEvent> events;

  [[nodiscard]] bool has(audit::EventKind kind) const;
  [[nodiscard]] std::set<std::string> names_of(audit::EventKind kind) const;
  [[nodiscard]] bool has_unstarted_program() const;
};

/// Sets up the module of device/module for a child. It records the libraries that load, and stands between the user's
/// code and the driver. Unlike a search path, that also reaches RPATH and dlopen of a path.
class LoaderAudit {
 public:
  explicit LoaderAudit(fs::path folder) : folder_(std::move(folder)) {}

  /// A QuestionServer must then listen in the folder.
  void choose_code() { chooses_code_ = true; }
  /// `pretence` may be null, and must otherwise last until `prepare`.
  void watch_driver(const Pretence* pretence);
  /// Writes the module's files, and gives the child's variables.
  [[nodiscard]] std::map<std::string, std::string> prepare() const;
  /// Those logged since the last call.
  [[nodiscard]] std::vector<AuditEvent> read_new_events();
  [[nodiscard]] AuditLog read_log() const;
  /// Makes the running program log each kernel's next launch.
  void start_test();

 private:
  [[nodiscard]] std::string pack_settings() const;

  fs::path folder_;
  std::uint64_t bytes_read_ = 0;
  std::uint32_t test_number_ = 0;
  bool chooses_code_ = false;
  bool watches_driver_ = false;
  const Pretence* pretence_ = nullptr;
};

}  // namespace cuda_portable
