#include "planned/loaded_libraries.hpp"

#include <fmt/format.h>

#include <set>

#include "os/files.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::string note_path(const std::string& plan_path) { return plan_path + ".loaded"; }

/// A line for each: its size, its date and its path.
std::string state_of_libraries(const std::vector<std::string>& libraries) {
  std::string lines;
  for (const auto& path : libraries) {
    std::error_code missing;
    lines += fmt::format("{}/{} {}\n", fs::file_size(path, missing),
                         fs::last_write_time(path, missing).time_since_epoch().count(), path);
  }
  return lines;
}

std::vector<std::string> libraries_in_note(const std::string& note) {
  auto lines = split(note, "\n");
  for (auto& line : lines) line.erase(0, line.find(' ') + 1);
  return lines;
}

std::string escaped_for_make(std::string_view path) {
  std::string escaped;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#') escaped += '\\';
    if (letter == '$') escaped += '$';
    escaped += letter;
  }
  return escaped;
}

}  // namespace

void note_loaded_libraries(const std::string& plan_path, const std::vector<std::string>& libraries) {
  const auto state = state_of_libraries(libraries);
  if (read_text_file(note_path(plan_path)) != state) write_file_atomically(note_path(plan_path), state);
}

bool has_replaced_library(const std::string& plan_path) {
  const auto note = read_text_file(note_path(plan_path)).value_or("");
  return note != state_of_libraries(libraries_in_note(note));
}

std::string dependency_rule(const std::string& target, const std::vector<std::string>& plan_paths) {
  std::set<std::string> files;
  for (const auto& plan_path : plan_paths) {
    const auto note = read_text_file(note_path(plan_path));
    // A target that the default build leaves out may be built later, and a missing file would be out of date for ever.
    if (!note) note_loaded_libraries(plan_path, {});
    files.insert(note_path(plan_path));
    for (auto& library : libraries_in_note(note.value_or(""))) files.insert(std::move(library));
  }
  auto rule = escaped_for_make(target) + ":";
  for (const auto& file : files) rule += " \\\n  " + escaped_for_make(file);
  return rule + "\n";
}

}  // namespace cuda_portable
