#pragma once

#include <functional>
#include <map>

#include "binary/binary.hpp"
#include "inputs/container_image.hpp"
#include "inputs/tree.hpp"
#include "os/file_identity.hpp"

namespace cuda_portable {

/// What `-` is called in reports.
inline constexpr const char* standard_input_name = "stdin";
/// What reports call a path that the user gave.
std::string label_of_input(const std::string& path);

struct InputOptions {
  bool scan = false;
  bool follow_dependencies = false;
  std::vector<std::string> excluded;  ///< Shell patterns
  /// Leaves out what conda, pip and uv have downloaded, and a conda prefix's other environments.
  bool passes_over_caches = false;
  OnProgress on_progress = ignore_progress;
};

struct InputVisitor {
  std::function<void(Binary binary, bool was_named)> on_binary;
  /// As each is added to the tree's gaps.
  std::function<void(const UnreadableFile& gap, bool is_failure)> on_gap = [](const UnreadableFile&, bool) {};
};

/// Fills a tree from files, folders, packages and images, and hands over each binary once, as it is met. A failure
/// becomes one of the tree's gaps, and the walk goes on.
class InputWalker {
 public:
  InputWalker(InputOptions options, InputVisitor visitor, Tree& tree);

  /// False if this very file or folder was walked before, or is excluded.
  bool walk(const std::string& path);
  /// The same for an input that is no file on disk.
  void walk(const Region& bytes, const std::string& label);
  /// Whether the last walk passed over files that an earlier one had covered.
  [[nodiscard]] bool met_known_files() const { return met_known_files_; }

 private:
  /// Where a file was met.
  struct Place {
    std::string label;
    bool was_named = false;
    int depth = 0;               ///< How many archives hold it
    bool is_in_system = false;   ///< In an image or an unpacked root
    bool is_incidental = false;  ///< In an archive that is some program's data, whose damage is no error
    bool is_mere_data = false;   ///< And whose name rules out software, so that its damage is not worth a word

    [[nodiscard]] Place inner(std::string inner_label) const;
  };

  /// The folder that a walk on disk began with.
  struct Top {
    fs::path path;
    std::string label;
    std::vector<std::pair<fs::path, Place>> links{};  ///< Followed last, so that each file goes by its own name
  };

  struct Import {
    std::string file;  ///< The label of the .pth file
    std::string path;
  };

  /// Goes through an archive or an image once more with this visitor.
  using Pass = std::function<void(const PackageVisitor&)>;

  // walker.cpp
  void begin(const std::string& label);
  void report(const Place& place, const std::string& cause);
  void guarded(const Place& place, const std::function<void()>& work);
  [[nodiscard]] bool excludes(const std::string& label) const;
  void walk_bytes(const Region& bytes, const Place& place, UnpackBudget& budget, const Dependencies& libraries = {});
  void walk_binary(const Region& bytes, const Place& place, const Dependencies& libraries);
  Root& add_root(Root root);

  // walk_folders.cpp
  bool is_new(const fs::path& path, const std::string& label);
  void walk_top(const fs::path& path, Place place);
  void walk_path(const fs::path& path, const Place& place, Top& top);
  void walk_folder(const fs::path& folder, const Place& place, Top& top);
  void follow_link(const fs::path& link, const Place& place, Top& top);
  void walk_file(const fs::path& path, const Place& place, const Top& top);
  void walk_dependencies(const std::string& path, const Dependencies& dependencies);

  // walk_archives.cpp
  void walk_archive(const Region& bytes, Place place, UnpackBudget& budget);
  void walk_images(const std::vector<ContainerImage>& images, const Place& place);
  void walk_members(const Place& archive, UnpackBudget& budget, const Pass& pass);
  bool admit(const Member& member, const std::string& prefix);
  PackageVisitor member_visitor(const Place& archive, UnpackBudget& budget,
                                const std::function<std::string(const std::string&)>& label_of);

  // accounts.cpp
  void follow_imports();
  void follow_import(const Import& import);
  void account_for_libraries();
  /// Whether a file that was not met in the input may be looked for on this machine.
  [[nodiscard]] bool is_on_this_machine(const std::string& label) const;

  InputOptions options_;
  InputVisitor visitor_;
  Tree& tree_;
  std::string input_;                                           ///< The label of the path that is being walked
  std::map<FileIdentity, std::pair<int, std::string>> met_as_;  ///< In which walk, and under which label
  std::vector<Import> imports_;
  int walks_ = 0;
  bool met_known_files_ = false;
};

}  // namespace cuda_portable
