#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuda_portable {

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
/// The trimmed, non-empty pieces between any of `separators`.
std::vector<std::string> split(std::string_view text, std::string_view separators);
/// A whole string of at most nine digits.
std::optional<int> parse_digits(std::string_view text);

void add_once(std::vector<std::string>& texts, std::string text);
/// "a, b and c", or "a, b and 7 more".
std::string list_in_words(const std::vector<std::string>& names, std::size_t most);
/// "1 kernel", "3 kernels".
std::string count_of(std::size_t count, std::string_view noun);
std::string format_bytes(std::uint64_t bytes);
/// Escapes control characters and broken UTF-8, so that names read from a binary cannot drive a terminal.
std::string printable(std::string_view text);

}  // namespace cuda_portable
