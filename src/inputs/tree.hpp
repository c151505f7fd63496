// The one view of an input's files, whether they lie in a folder, an archive or the layers of an image. A file goes by
// its label, which is its path in reports: "app.tar!/opt/app/lib.so".
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <unordered_map>

#include "inputs/installed_packages.hpp"
#include "inputs/root.hpp"
#include "inputs/source_signs.hpp"

namespace cuda_portable {

struct UnreadableFile {
  std::string path;
  std::string cause;
  bool is_data = false;  ///< It is no part of what is installed
};

/// What a tree could not deliver.
struct InputGaps {
  std::vector<UnreadableFile> unreadable;  ///< These make the exit code 2
  std::vector<UnreadableFile> not_read;    ///< These may hold GPU code, and are no error

  void add(const InputGaps& more);
  /// Whether software that would run was not seen. Where `has_no_gpu_code`, unread data counts too.
  [[nodiscard]] bool hide_code(bool has_no_gpu_code) const;
};

enum class Fate : std::uint8_t { seen, read, empty, no_binary };

class Tree {
 public:
  InputGaps gaps;
  InstalledPackages packages;
  std::deque<Root> roots;
  std::map<std::string, SourceSign> source_signs;  ///< By label

  // These five may be called from any thread.
  /// Its folders are seen with it.
  void add(const std::string& label, Fate fate = Fate::seen);
  void add_link(const std::string& label, const std::string& destination);
  /// What lies at or below `label` is read only if a link leads there. `child` is one of the names in it.
  void put_aside(const std::string& label, const std::string& child = "");
  void note_source(const std::string& label, std::string_view start);
  void take_back(const std::string& label);

  /// The normal label under which the file was met.
  [[nodiscard]] std::optional<std::string> follow(const std::string& label) const;
  [[nodiscard]] std::optional<Fate> fate_of(const std::string& label) const;
  [[nodiscard]] bool is_aside(const std::string& normal) const;
  [[nodiscard]] const std::map<std::string, std::set<std::string>>& aside() const { return aside_; }

  /// What was put aside and is reached by a link that starts with `prefix`, each with that link's label. From here on
  /// the link counts as the file's own name.
  std::map<std::string, std::string> claim_linked_files(const std::string& prefix);
  /// The labels of the links that lead to a binary.
  [[nodiscard]] std::vector<std::string> links_to_binaries() const;

  [[nodiscard]] const Root* root_of(const std::string& label) const;

 private:
  std::mutex lock_;
  std::unordered_map<std::size_t, Fate> fates_;  ///< By the label's hash: there may be a million
  std::map<std::string, std::string> links_;
  std::map<std::string, std::set<std::string>> aside_;
};

}  // namespace cuda_portable
