// pip resolves and downloads, with the user's own index and settings. It installs nothing, and builds nothing.
#pragma once

#include <string>
#include <vector>

#include "os/files.hpp"
#include "os/scratch.hpp"
#include "support/error.hpp"

namespace cuda_portable {

/// pip ran, and could not do it.
class PipFailure : public InputError {
 public:
  using InputError::InputError;
};

struct ResolvedWheel {
  std::string name;
  std::string version;
  std::string url;
  std::string sha256;  ///< Empty where the index states none
  bool is_requested = false;

  [[nodiscard]] std::string pin() const { return name + "==" + version; }
  [[nodiscard]] std::string file_name() const;
};

class Pip {
 public:
  Pip();

  /// `arguments` are those of `pip install`.
  [[nodiscard]] std::vector<ResolvedWheel> resolve(const std::vector<std::string>& arguments) const;
  /// The file lasts until the next download.
  [[nodiscard]] fs::path download(const ResolvedWheel& wheel) const;
  /// The releases that have a wheel for this machine, the newest first.
  [[nodiscard]] std::vector<std::string> versions_of(const std::string& name) const;

 private:
  [[nodiscard]] std::string run(const std::string& job, std::vector<std::string> arguments) const;

  std::string python_;
  Scratch scratch_;
};

}  // namespace cuda_portable
