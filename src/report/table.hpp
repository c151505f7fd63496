#pragma once

#include <string>
#include <vector>

#include "assess/file_assessment.hpp"
#include "assess/package_assessment.hpp"

namespace cuda_portable {

/// Plain text, which each format escapes in its own way.
struct Cell {
  std::string text;
  std::string_view style;  ///< The name of the verdict or the answer that it is coloured by

  Cell(std::string plain) : text(std::move(plain)) {}
  Cell(const char* plain) : text(plain) {}
  Cell(Verdict shown, const std::string& after = "")
      : text(std::string(name_of(shown)) + after), style(name_of(shown)) {}
  Cell(Support shown, const std::string& after = "")
      : text(std::string(name_of(shown)) + after), style(name_of(shown)) {}
};

/// The first row is the header.
using Table = std::vector<std::vector<Cell>>;

/// A row for each GPU.
Table gpu_table(const FileResult& result);
/// A row for each file, and a column for each GPU that any file gets somewhere with.
Table file_table(const std::vector<FileResult>& results);
/// In a long table of files, those with the same verdicts share a row.
void merge_like_rows(Table& rows);
/// "A100@535"
std::string gpu_with_driver(const Gpu& gpu);
/// "A100 (8.0)"
std::string gpu_with_capability(const Gpu& gpu);
std::string text_or_unknown(const std::optional<Version>& version);

}  // namespace cuda_portable
