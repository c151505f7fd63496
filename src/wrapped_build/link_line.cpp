#include "wrapped_build/link_line.hpp"

#include <set>

#include "os/files.hpp"
#include "planning/nvcc_call.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

void add_link_words(std::vector<std::string>& words, const std::string& word, int depth) {
  constexpr int deepest_file = 16;
  const auto text = word.starts_with('@') && depth < deepest_file ? read_text_file(word.substr(1)) : std::nullopt;
  if (!text) return words.push_back(word);
  for (const auto& inner : split_quoted(*text)) add_link_words(words, inner.text, depth + 1);
}

bool is_link_input(const fs::path& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing);
}

std::optional<std::string> find_linked_library(const std::string& name, bool is_static,
                                               const std::vector<std::string>& folders) {
  std::vector<std::string> files{"lib" + name + ".so", "lib" + name + ".a"};
  if (is_static) files.erase(files.begin());
  if (name.starts_with(':')) files = {name.substr(1)};
  for (const auto& folder : folders) {
    for (const auto& file : files) {
      if (is_link_input(fs::path(folder) / file)) return (fs::path(folder) / file).string();
    }
  }
  return std::nullopt;
}

}  // namespace

LinkLine LinkLine::read(const std::vector<std::string>& words) {
  static const std::set<std::string> with_other_value{"-plugin",
                                                      "-dynamic-linker",
                                                      "--dynamic-linker",
                                                      "-soname",
                                                      "-h",
                                                      "-rpath",
                                                      "-rpath-link",
                                                      "-T",
                                                      "-Map",
                                                      "--version-script",
                                                      "-m",
                                                      "-z",
                                                      "-e",
                                                      "-u"};
  std::vector<std::string> all;
  for (const auto& word : words) add_link_words(all, word, 0);
  LinkLine line;
  std::vector<std::string> folders;
  std::vector<std::pair<std::string, bool>> libraries;
  bool is_static = false;
  for (auto word = all.begin(); word != all.end(); ++word) {
    const auto value = [&] { return word->size() > 2 || word + 1 == all.end() ? word->substr(2) : *++word; };
    if (with_other_value.contains(*word) && word + 1 != all.end()) {
      ++word;
    } else if (word->starts_with("--output=")) {
      line.output = word->substr(word->find('=') + 1);
    } else if (word->starts_with("-o")) {
      line.output = value();
    } else if (word->starts_with("-L")) {
      folders.push_back(value());
    } else if (word->starts_with("-l")) {
      libraries.emplace_back(value(), is_static);
    } else if (*word == "-static" || *word == "-Bstatic" || *word == "-Bdynamic") {
      is_static = *word != "-Bdynamic";
    } else if (!word->starts_with('-') && is_link_input(*word)) {
      add_once(line.inputs, *word);
    } else {
      line.is_shared |= *word == "-shared" || *word == "--shared" || *word == "-Bshareable";
      line.is_partial |= *word == "-r" || *word == "--relocatable";
    }
  }
  // GNU ld searches these unasked; the compiler names the others.
  folders.insert(folders.end(), {"/usr/local/lib64", "/usr/local/lib"});
  for (const auto& [name, is_archive] : libraries) {
    if (const auto path = find_linked_library(name, is_archive, folders)) add_once(line.inputs, *path);
  }
  return line;
}

}  // namespace cuda_portable
