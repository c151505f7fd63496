#include "inputs/dependencies.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "compat/libraries.hpp"
#include "inputs/links.hpp"
#include "os/files.hpp"
#include "os/host_cpu.hpp"
#include "os/patterns.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

using SearchPath = std::vector<fs::path>;

struct LoadedFile {
  fs::path path;
  DynamicInfo dynamic;
  SearchPath inherited;  ///< The RPATH of those that loaded it. RUNPATH is not inherited
};

void replace_token(std::string& text, const std::string& name, const std::string& value) {
  for (const auto& token : {"${" + name + "}", "$" + name}) {
    for (auto at = text.find(token); at != std::string::npos; at = text.find(token, at + value.size()))
      text.replace(at, token.size(), value);
  }
}

class Loader {
 public:
  Loader(const std::string& path, LoadingSystem system) : system_(std::move(system)), main_(Region::open(path)) {
    if (!system_.root.empty()) system_.root = fs::weakly_canonical(system_.root).string();
    if (system_.root == "/") system_.root = "/.";
    auto dynamic = main_.dynamic_info();
    find_system_folders(dynamic.interpreter);
    // The kernel tells a program its real path, while a library keeps the one that it was opened by.
    const auto place = dynamic.interpreter.empty() && !system_.is_confined ? fs::absolute(path) : fs::canonical(path);
    if (!system_.is_elsewhere) {
      hwcaps_ = usable_hwcaps();
      library_path_ = expand(environment_value("LD_LIBRARY_PATH").value_or(""), ":;", place);
    }
    names_.insert(dynamic.soname);
    files_.insert(fs::canonical(path));
    queue_.push_back({place, std::move(dynamic), {}});
  }

  Dependencies load_all() && {
    for (bool is_main = true; !queue_.empty(); queue_.pop_front(), is_main = false) load_needs(queue_.front(), is_main);
    return std::move(result_);
  }

 private:
  /// $LIB is fixed when glibc is built, and names the folder in which the loader itself lies.
  void find_system_folders(const std::string& interpreter) {
    const auto cpu = main_.cpu_name();
    const std::string usual = cpu == "aarch64" ? "/lib/ld-linux-aarch64.so.1" : "/lib64/ld-linux-x86-64.so.2";
    std::error_code missing;
    const auto loader =
        fs::canonical(within_root(system_.root + (interpreter.empty() ? usual : interpreter)), missing).parent_path();
    const auto home = loader.filename().string();
    lib_ = missing || home.ends_with("-linux-gnu") ? "lib/" + cpu + "-linux-gnu" : home;
    if (system_.is_elsewhere && system_.root.empty()) return;
    if (system_.is_elsewhere) read_configuration("/etc/ld.so.conf", 0);
    for (const auto& folder : {lib_, std::string("lib64"), std::string("lib")}) {
      default_folders_.emplace_back(system_.root + "/" + folder);
      default_folders_.emplace_back(system_.root + "/usr/" + folder);
    }
  }

  /// Another system's cache cannot be trusted to be there, or to be current, so its folders are taken from the source.
  void read_configuration(const fs::path& file, int depth) {
    constexpr int deepest = 4;
    for (const auto& line : split(read_text_file(within_root(system_.root + file.string())).value_or(""), "\n")) {
      const auto words = split(line.substr(0, line.find('#')), " \t:,");
      for (const auto& word : words) {
        if (words[0] != "include" && word.starts_with('/')) default_folders_.emplace_back(system_.root + word);
        if (words[0] != "include" || &word == words.data() || depth == deepest) continue;
        const auto pattern = file.parent_path() / word;
        std::set<fs::path> matches;
        std::error_code missing;
        for (const auto& entry :
             fs::directory_iterator(within_root(system_.root + pattern.parent_path().string()), missing)) {
          if (matches_pattern(entry.path().filename().string(), pattern.filename().string()))
            matches.insert(entry.path().filename());
        }
        for (const auto& name : matches) read_configuration(pattern.parent_path() / name, depth + 1);
      }
    }
  }

  /// An absolute link in another system's folders is meant for that system.
  [[nodiscard]] fs::path within_root(const fs::path& path) const {
    const auto text = path.string();
    if (system_.root.empty() || !text.starts_with(system_.root + "/"))
      return system_.is_confined && system_.root != "/." ? "" : path;
    return follow_links_in_root(system_.root, text).value_or("");
  }

  [[nodiscard]] std::string with_tokens_replaced(std::string text, const fs::path& owner) const {
    replace_token(text, "LIB", lib_);
    replace_token(text, "PLATFORM", main_.cpu_name());
    replace_token(text, "ORIGIN", owner.parent_path().string());
    return text;
  }

  /// An empty element of a list that is not empty is the current folder.
  [[nodiscard]] SearchPath expand(const std::string& list, const char* separators, const fs::path& owner) const {
    SearchPath folders;
    for (std::size_t start = 0, end = 0; !list.empty() && end < list.size(); start = end + 1) {
      end = std::min(list.find_first_of(separators, start), list.size());
      const auto element = list.substr(start, end - start);
      if (element.starts_with('/') && !system_.root.empty()) folders.emplace_back(system_.root + element);
      if (!element.empty() || !system_.is_elsewhere)
        folders.emplace_back(element.empty() ? "." : with_tokens_replaced(element, owner));
    }
    return folders;
  }

  /// The loader passes over what is missing, and over libraries for another processor.
  [[nodiscard]] std::optional<LoadedFile> open(const fs::path& name) const {
    const auto path = within_root(name);
    std::error_code missing;
    if (!fs::is_regular_file(path, missing)) return std::nullopt;
    try {
      const ElfFile elf(Region::open(path.string()));
      if (elf.machine() != main_.machine() || elf.word_size() != main_.word_size()) return std::nullopt;
      return LoadedFile{fs::absolute(path), elf.dynamic_info(), {}};
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  [[nodiscard]] std::optional<LoadedFile> search(const std::string& name, const SearchPath& folders) const {
    for (const auto& folder : folders) {
      for (const auto& level : hwcaps_) {
        if (auto file = open(folder / "glibc-hwcaps" / level / name)) return file;
      }
      if (auto file = open(folder / name)) return file;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<LoadedFile> search_cache(const std::string& name) const {
    if (system_.is_elsewhere) return std::nullopt;
    static const auto cache = parse_loader_cache(read_text_file("/etc/ld.so.cache").value_or(""));
    SearchPath folders;
    for (auto [entry, end] = cache.equal_range(name); entry != end; ++entry) {
      const auto folder = fs::path(entry->second).parent_path();
      folders.push_back(folder.parent_path().filename() == "glibc-hwcaps" ? folder.parent_path().parent_path()
                                                                          : folder);
    }
    return search(name, folders);
  }

  [[nodiscard]] std::optional<LoadedFile> locate(const std::string& name, const LoadedFile& user,
                                                 const SearchPath& folders) const {
    if (name.find('/') != std::string::npos)
      return open((name.starts_with('/') && system_.is_confined ? system_.root : "") +
                  with_tokens_replaced(name, user.path));
    auto file = search(name, folders);
    if (file || user.dynamic.skips_default_folders) return file;
    file = search_cache(name);
    return file ? file : search(name, default_folders_);
  }

  void load_needs(const LoadedFile& user, bool is_main) {
    const bool has_runpath = !user.dynamic.runpath.empty();
    const auto own = expand(has_runpath ? user.dynamic.runpath : user.dynamic.rpath, ":", user.path);
    auto rpath = has_runpath ? SearchPath() : own;
    rpath.insert(rpath.end(), user.inherited.begin(), user.inherited.end());
    auto folders = has_runpath ? SearchPath() : rpath;
    folders.insert(folders.end(), library_path_.begin(), library_path_.end());
    if (has_runpath) folders.insert(folders.end(), own.begin(), own.end());
    note_stub_driver(own, folders);

    for (const auto& name : user.dynamic.needed) {
      if (!names_.insert(name).second) continue;
      auto file = locate(name, user, folders);
      if (!file) {
        result_.missing.push_back(name);
        continue;
      }
      file->inherited = rpath;
      add(name, std::move(*file), is_main);
    }
  }

  void add(const std::string& name, LoadedFile file, bool is_direct) {
    result_.path_of[name] = file.path.string();
    names_.insert(file.dynamic.soname);
    // The driver is the machine's, whatever it holds and loads.
    if (is_driver_library(name) || !files_.insert(fs::canonical(file.path)).second) return;
    result_.found.push_back(file.path.string());
    if (is_direct) result_.direct.insert(file.path.string());
    const auto& added = queue_.emplace_back(std::move(file));
    for (const auto& part : libraries_opened_by(name)) {
      if (auto opened = open(added.path.parent_path() / part)) add(part, std::move(*opened), is_direct);
    }
  }

  /// The CUDA runtime opens the driver by name, so it need not be among the needed libraries.
  void note_stub_driver(const SearchPath& run_path, const SearchPath& folders) {
    const auto is_in_stubs = [](const fs::path& file) {
      std::error_code missing;
      return fs::canonical(file, missing).parent_path().filename() == "stubs";
    };
    const auto holds_stub = [&](const fs::path& folder) { return is_in_stubs(folder / driver_soname); };
    if (!result_.stub_driver.empty() || std::none_of(run_path.begin(), run_path.end(), holds_stub)) return;
    const auto driver = search(driver_soname, folders);
    if (driver && is_in_stubs(driver->path)) result_.stub_driver = driver->path.string();
  }

  LoadingSystem system_;
  ElfFile main_;
  std::string lib_;
  std::vector<std::string> hwcaps_;
  SearchPath library_path_;
  SearchPath default_folders_;
  std::deque<LoadedFile> queue_;
  std::set<std::string> names_;
  std::set<fs::path> files_;
  Dependencies result_;
};

}  // namespace

std::multimap<std::string, std::string> parse_loader_cache(std::string_view file) {
  constexpr std::uint64_t header_size = 48;
  constexpr std::uint64_t entry_size = 24;
  std::multimap<std::string, std::string> paths;
  const auto start = file.find("glibc-ld.so.cache1.1");
  if (start == std::string::npos) return paths;
  const auto cache = file.substr(start);
  for (std::uint64_t index = 0; index < field_at<std::uint32_t>(cache, 20); ++index) {
    const auto entry = header_size + index * entry_size;
    paths.emplace(string_at(cache, field_at<std::uint32_t>(cache, entry + 4)),
                  string_at(cache, field_at<std::uint32_t>(cache, entry + 8)));
  }
  return paths;
}

Dependencies find_dependencies(const std::string& path, const LoadingSystem& system) {
  return Loader(path, system).load_all();
}

}  // namespace cuda_portable
