// Reads nvcc's command line. The differential test holds it to cmake/Modules/detail/guards/grammar.cmake.
#pragma once

#include <functional>

#include "planning/compiler.hpp"

namespace cuda_portable {

/// A word of an options file.
struct QuotedWord {
  std::string text;
  std::string spelling;  ///< With its quotes, so that it can be written back as it was
};
std::vector<QuotedWord> split_quoted(std::string_view text);

enum class ArgumentPlace { command_line, options_file, prepended, appended };

/// An option with its value, or an input file, which has no name.
struct NvccArgument {
  std::string name;
  std::string value{};
  std::vector<std::string> words{};
  ArgumentPlace place = ArgumentPlace::command_line;

  static NvccArgument of_word(const std::string& word);
  [[nodiscard]] bool is_one_of(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] bool names_architectures() const;
  /// Those that it adds. `native` and `all` name none.
  [[nodiscard]] Images images() const;
};

enum class NvccOutput {
  nothing,    ///< A question, or preprocessing
  lone_code,  ///< PTX, a cubin or IR, for one architecture
  fatbin,
  object,
  linked,  ///< A program, a library or a device link
};

struct NvccCall {
  using ReadFile = std::function<std::optional<std::string>(const std::string& path)>;

  std::vector<NvccArgument> arguments;

  /// `prepended` and `appended` are NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS. Options files are read in.
  static NvccCall read(const std::vector<std::string>& words, const std::string& prepended, const std::string& appended,
                       const ReadFile& read_file);

  [[nodiscard]] bool has(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] bool has_lto_flag() const { return has({"-dlto", "--dlink-time-opt", "-lto", "--lto"}); }
  /// The last one, or empty.
  [[nodiscard]] std::string value_of(std::initializer_list<std::string_view> names) const;
  [[nodiscard]] NvccOutput output() const;
  [[nodiscard]] std::vector<std::string> cuda_sources() const;
  /// The file that compiling `source` leaves, where the call does not link.
  [[nodiscard]] std::string output_of(const std::string& source) const;
  /// `native` and `all` count as a plain cubin of no capability.
  [[nodiscard]] Images images() const;
  [[nodiscard]] std::vector<std::string> architecture_flags() const;

  void add(const std::string& word) { arguments.push_back(NvccArgument::of_word(word)); }
  void remove(std::initializer_list<std::string_view> names);
  /// Puts these in place of its own, as LTO-IR where it asked for that.
  void set_images(const Images& planned);
  /// The call that takes `source` alone, and no other input.
  [[nodiscard]] NvccCall only_for(const std::string& source) const;
};

}  // namespace cuda_portable
