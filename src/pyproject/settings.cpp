#include "pyproject/settings.hpp"

#ifdef CUDA_PORTABLE_HAS_TOML
#include "pyproject/toml_library.hpp"
#endif

#include <nlohmann/json.hpp>

#include "compat/gpu.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

/// In lower case, and without what people put between words.
std::string letters_of(std::string_view text) {
  auto letters = to_lower(text);
  std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
  return letters;
}

#ifdef CUDA_PORTABLE_HAS_TOML

/// toml++ recurses for each part of a dotted key, and has no limit of its own for that.
void refuse_deep_keys(const std::string& text, const fs::path& file) {
  constexpr int most_dots = 64;
  int dots = 0;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '\n' || (quote == 0 && (letter == ',' || letter == '='))) {
      dots = 0;
      quote = 0;
    } else if (quote != 0) {
      if (letter == '\\' && quote == '"') ++at;
      if (letter == quote) quote = 0;
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    } else if (letter == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (letter == '.' && text[at + 1] != '.' && ++dots > most_dots) {
      throw InputError("{}: a key has more than {} parts", file.string(), most_dots);
    }
  }
}

/// A table that is meant for us, under another name, would leave a gate without its GPUs.
void refuse_misspelt_table(const toml::table& table, const std::string& path, const fs::path& file) {
  for (const auto& [key, value] : table) {
    const auto name = path + std::string(key.str());
    const auto letters = letters_of(name);
    if (!value.is_table() || name == "tool.cuda-portable") continue;
    if (letters == "toolcudaportable" || letters == "toolscudaportable" || letters == "cudaportable")
      throw InputError("{}:{}: [{}] must be spelt [tool.cuda-portable]", file.string(), value.source().begin.line,
                       name);
    if (std::count(name.begin(), name.end(), '.') < 2) refuse_misspelt_table(*value.as_table(), name + ".", file);
  }
}

std::string text_of(const toml::node& value, std::string_view key) {
  const auto* text = value.as_string();
  // As a number, 550.120 would read as 550.12, which is another driver.
  if (text == nullptr || text->get().empty()) throw InputError("{} takes text in quotes", key);
  return text->get();
}

std::vector<std::string> texts_of(const toml::node& value, std::string_view key) {
  if (!value.is_array()) return {text_of(value, key)};
  std::vector<std::string> texts;
  for (const auto& item : *value.as_array()) texts.push_back(text_of(item, key));
  return texts;
}

ImageName suffixed_architecture(const std::string& text) {
  const auto name = to_lower(text);
  const auto sm = parse_capability(std::string_view(name).substr(0, name.size() - 1));
  if (!sm || (name.back() != 'a' && name.back() != 'f'))
    throw InputError("architectures takes suffixed ones such as 90a or 100f, not '{}'; for others there is minimum",
                     text);
  return {ImageKind::cubin, *sm, name.back() == 'a' ? Suffix::specific : Suffix::family};
}

SourceScope source_scope(std::string_view pattern, const toml::node& value) {
  const auto* entry = value.as_table();
  SourceScope scope{std::string(pattern)};
  if (entry != nullptr && entry->size() == 1) {
    if (const auto* minimum = entry->get("minimum")) scope.minimum = parse_gpu(text_of(*minimum, "minimum")).sm;
    if (const auto* names = entry->get("architectures")) {
      for (const auto& text : texts_of(*names, "architectures"))
        scope.architectures.push_back(suffixed_architecture(text));
    }
  }
  if (scope.minimum == 0 && scope.architectures.empty())
    throw InputError(R"(the source "{}" takes either {{ minimum = "8.0" }} or {{ architectures = ["90a"] }})", pattern);
  return scope;
}

void take_setting(ProjectSettings& settings, std::string_view key, const toml::node& value) {
  if (key == "gpus") {
    settings.gpus = texts_of(value, key);
    if (settings.gpus.empty()) throw InputError("gpus names no GPU");
    for (const auto& gpu : settings.gpus) parse_gpu_list(gpu);
  } else if (key == "driver") {
    settings.driver = value.is_integer() ? std::to_string(value.as_integer()->get()) : text_of(value, key);
    parse_driver(*settings.driver);
  } else if (key == "exclude") {
    settings.excluded = texts_of(value, key);
  } else if (key == "baseline") {
    settings.baseline = (settings.file.parent_path() / text_of(value, key)).string();
  } else if (key == "sources") {
    if (!value.is_table()) throw InputError("sources is a table, with a pattern for each key");
    for (const auto& [pattern, entry] : *value.as_table())
      settings.sources.push_back(source_scope(pattern.str(), entry));
  } else if (key == "require-ptx" || key == "require-gpu-code") {
    if (!value.is_boolean()) throw InputError("{} takes true or false", key);
    (key == "require-ptx" ? settings.requires_ptx : settings.requires_gpu_code) = value.as_boolean()->get();
  } else {
    throw InputError(
        "unknown key '{}'. The keys are gpus, driver, exclude, baseline, sources, require-ptx and require-gpu-code",
        key);
  }
}

std::optional<ProjectSettings> parse_table(const std::string& text, const fs::path& file) {
  refuse_deep_keys(text, file);
  toml::table document;
  try {
    document = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: not TOML: {}", file.string(), error.source().begin.line, error.description());
  }
  refuse_misspelt_table(document, "", file);
  const auto table = document["tool"]["cuda-portable"];
  if (!table) return std::nullopt;
  if (!table.is_table()) throw InputError("{}: tool.cuda-portable is not a table", file.string());
  ProjectSettings settings;
  settings.file = file;
  for (const auto& [key, value] : *table.as_table()) {
    try {
      take_setting(settings, key.str(), value);
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", file.string(), value.source().begin.line, error.what());
    }
  }
  return settings;
}

#else

std::optional<ProjectSettings> parse_table(const std::string& text, const fs::path& file) {
  if (letters_of(text).find("toolcudaportable") == std::string::npos) return std::nullopt;
  throw InputError(
      "{} has settings for cuda-portable, and this one was built without toml++. Give them as options, with "
      "--no-pyproject",
      file.string());
}

#endif

std::optional<ProjectSettings> settings_in(const fs::path& file, bool is_needed = true) {
  constexpr std::uintmax_t most_mebibytes = 1;
  if (!fs::is_regular_file(file)) throw InputError("{}: no such file", file.string());
  if (fs::file_size(file) > most_mebibytes << 20U)
    throw InputError("{}: larger than {} MiB; --no-pyproject passes it over", file.string(), most_mebibytes);
  const auto text = read_text_file(file);
  if (!text) throw InputError("{}: cannot be opened; --no-pyproject passes it over", file.string());
  if (!is_needed && letters_of(*text).find("cudaportable") == std::string::npos) return std::nullopt;
  return parse_project_settings(*text, file);
}

}  // namespace

std::optional<ProjectSettings> parse_project_settings(const std::string& text, const fs::path& file) {
  return parse_table(text, file);
}

ProjectSettings read_project_settings(const fs::path& file) {
  auto settings = settings_in(file);
  if (!settings) throw InputError("{} has no table [tool.cuda-portable]", file.string());
  return *std::move(settings);
}

std::optional<ProjectSettings> find_project_settings(const fs::path& folder, bool is_needed) {
  for (auto place = folder;; place = place.parent_path()) {
    std::error_code unreadable;
    if (fs::is_regular_file(place / "pyproject.toml", unreadable))
      return settings_in(place / "pyproject.toml", is_needed);
    if (place == place.parent_path()) return std::nullopt;
  }
}

std::string project_settings_as_json(const std::optional<ProjectSettings>& settings) {
  const auto given = settings.value_or(ProjectSettings());
  const auto or_null = [](const std::string& text) { return text.empty() ? nlohmann::json() : nlohmann::json(text); };
  const nlohmann::json document{{"schema", 1},
                                {"file", or_null(given.file.string())},
                                {"gpus", given.gpus},
                                {"driver", or_null(given.driver.value_or(""))},
                                {"exclude", given.excluded},
                                {"baseline", or_null(given.baseline)}};
  return document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace cuda_portable
