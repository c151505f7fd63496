#pragma once

#include <nlohmann/json.hpp>

#include "support/error.hpp"

namespace cuda_portable {

inline bool is_deeper_than(const nlohmann::json& value, int depth) {
  if (!value.is_structured()) return false;
  return depth == 0 || std::any_of(value.begin(), value.end(),
                                   [&](const nlohmann::json& inner) { return is_deeper_than(inner, depth - 1); });
}

/// Parses a user's file, comments allowed. Depth is limited because copying or printing a document recurses.
inline nlohmann::json parse_shallow_json(const std::string& text, const std::string& path) {
  constexpr int deepest = 100;
  try {
    auto document = nlohmann::json::parse(text, nullptr, true, true);
    if (is_deeper_than(document, deepest)) throw InputError("{}: JSON nested more than {} deep", path, deepest);
    return document;
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{}: not JSON: {}", path, error.what());
  }
}

}  // namespace cuda_portable
