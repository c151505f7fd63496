// The folder in which the processes of one build leave notes for each other. Each note is a file that is renamed into
// place, so parallel calls need no lock.
#pragma once

#include <nlohmann/json.hpp>

#include "findings/finding.hpp"
#include "wrapped_build/build.hpp"

namespace cuda_portable {

/// How the device code of one nvcc call came about.
struct Compiled {
  std::string label{};
  Images images{};  ///< Empty unless they were planned
  bool is_scoped = false;
  int minimum = 0;
};

/// One call of nvcc that made something.
struct CallNote {
  std::string nvcc;
  std::vector<std::string> sources{};
  std::vector<std::string> replaced{};  ///< Flags
  std::string remark{};                 ///< What else happened to these sources, in words
  bool is_planned = false;
};

/// A file that nvcc made, and that no link may ever check.
struct Leftover {
  std::string path;
  bool is_lone_code = false;
  std::vector<std::string> digests{};
};

/// What the check of one link found.
struct LinkNote {
  std::string name;
  bool has_kernels = false;
  std::vector<std::string> digests{};
  std::vector<Finding> findings{};
};

class Journal {
 public:
  explicit Journal(fs::path folder);
  static Journal begin(const fs::path& folder, const BuildSettings& settings);

  [[nodiscard]] const BuildSettings& settings() const { return settings_; }
  /// A new, empty folder.
  [[nodiscard]] fs::path make_folder() const;

  /// Asks each nvcc only once what it builds.
  [[nodiscard]] CudaCompiler compiler(const std::string& nvcc) const;
  /// Links are held to the GPUs of the latest plan.
  void set_plan(const BuildPlan& plan) const;
  [[nodiscard]] nlohmann::json planned_gpus() const;

  /// The key is a container's digest, or the name of a call's folder.
  void add(const std::string& key, const Compiled& compiled) const;
  [[nodiscard]] std::optional<Compiled> compiled(const std::string& key) const;

  void add(const CallNote& call) const;
  void add(const Leftover& file) const;
  void add(const LinkNote& link) const;
  void add(const std::vector<Finding>& findings) const;
  void add_refusal(const std::string& reason) const;
  [[nodiscard]] std::vector<CallNote> calls() const;
  [[nodiscard]] std::vector<Leftover> leftovers() const;
  [[nodiscard]] std::vector<LinkNote> links() const;
  [[nodiscard]] std::vector<Finding> findings() const;
  [[nodiscard]] std::vector<std::string> refusals() const;

 private:
  void append_note(const char* kind, const nlohmann::json& note) const;
  [[nodiscard]] std::vector<nlohmann::json> notes(const char* kind) const;

  fs::path folder_;
  BuildSettings settings_;
};

}  // namespace cuda_portable
