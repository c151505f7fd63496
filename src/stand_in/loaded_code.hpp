// All the code that a program's processes have loaded in one rehearsal, and what was chosen for each piece.
#pragma once

#include <deque>
#include <map>

#include "device/audit_protocol.hpp"
#include "os/files.hpp"
#include "stand_in/code_choice.hpp"

namespace cuda_portable {

struct LoadedPiece {
  std::unique_ptr<DeviceCode> code;
  CodeChoice choice;
};

class LoadedCode {
 public:
  /// `cache` lasts from one rehearsal of this GPU to the next.
  LoadedCode(Machine pretended, Machine real, fs::path cache)
      : pretended_(std::move(pretended)), real_(std::move(real)), cache_(std::move(cache)) {}

  /// Gives its number, which is the same whenever the same bytes are loaded.
  int add(std::vector<std::string> parts);
  /// This cubin is for the real GPU only because its driver linked it, from the pretended GPU's code.
  void remember_link_output(const std::string& cubin) const;

  /// Null for 0.
  [[nodiscard]] const LoadedPiece* find(int load) const;
  [[nodiscard]] const std::deque<LoadedPiece>& pieces() const { return pieces_; }
  /// The driver's log cuts long symbols short.
  [[nodiscard]] bool has_kernel_starting_with(const std::string& start) const;
  /// With `load` 0, it is the kernel of the latest piece that has this symbol.
  [[nodiscard]] audit::KernelAnswer describe_kernel(int load, const std::string& symbol) const;

 private:
  Machine pretended_;
  Machine real_;
  fs::path cache_;
  std::deque<LoadedPiece> pieces_;
  std::map<std::string, int> loads_by_key_;
};

/// Null if the image is null, cannot be read, or lacks it.
const Kernel* find_kernel_in(const DeviceCode& code, const Image* image, const std::string& symbol);

}  // namespace cuda_portable
