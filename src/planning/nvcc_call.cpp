#include "planning/nvcc_call.hpp"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <regex>

#include "embedded/nvcc_options_json.hpp"
#include "planning/spelling.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

struct NvccGrammar {
  std::set<std::string> with_value;
  std::set<std::string> architecture;
  std::regex for_another_tool;
};

const NvccGrammar& nvcc_grammar() {
  static const NvccGrammar grammar = [] {
    const auto table = nlohmann::json::parse(embedded::nvcc_options_json);
    return NvccGrammar{table.at("with_value").get<std::set<std::string>>(),
                       table.at("architecture").get<std::set<std::string>>(),
                       std::regex(table.at("for_another_tool").get<std::string>())};
  }();
  return grammar;
}

bool takes_next_word(const std::string& word) {
  constexpr std::size_t longest_option = 64;
  return nvcc_grammar().with_value.contains(word) ||
         (word.size() < longest_option && std::regex_match(word, nvcc_grammar().for_another_tool));
}

void read_arguments(std::vector<NvccArgument>& arguments, const std::vector<QuotedWord>& words, ArgumentPlace place,
                    const NvccCall::ReadFile& read_file, int depth) {
  constexpr int deepest_file = 16;
  for (auto word = words.begin(); word != words.end(); ++word) {
    auto argument = NvccArgument::of_word(word->text);
    argument.words = {word->spelling};
    argument.place = place;
    if (takes_next_word(word->text) && word + 1 != words.end()) {
      argument.value = (++word)->text;
      argument.words.push_back(word->spelling);
    }
    std::vector<std::optional<std::string>> texts;
    if (argument.is_one_of({"-optf", "--options-file"}) && depth < deepest_file) {
      for (const auto& file : split(argument.value, ",")) texts.push_back(read_file(file));
    }
    // nvcc is left to complain of a file that cannot be read.
    if (texts.empty() || std::count(texts.begin(), texts.end(), std::nullopt) > 0) {
      arguments.push_back(std::move(argument));
      continue;
    }
    for (const auto& text : texts)
      read_arguments(arguments, split_quoted(text.value_or("")), ArgumentPlace::options_file, read_file, depth + 1);
  }
}

/// The ending of what the call makes, if that is code for one architecture.
std::string lone_ending(const NvccCall& call) {
  if (call.has({"-ptx", "--ptx"})) return ".ptx";
  if (call.has({"-cubin", "--cubin"})) return ".cubin";
  if (call.has({"-optix-ir", "--optix-ir"})) return ".optixir";
  return call.has({"-ltoir", "--ltoir"}) ? ".ltoir" : "";
}

}  // namespace

std::vector<QuotedWord> split_quoted(std::string_view text) {
  std::vector<QuotedWord> words;
  constexpr std::string_view blanks = " \t\r\n";
  for (auto at = text.find_first_not_of(blanks); at < text.size(); at = text.find_first_not_of(blanks, at)) {
    const auto start = at;
    std::string word;
    for (char quote = 0; at < text.size() && (quote != 0 || blanks.find(text[at]) == std::string_view::npos); ++at) {
      if (text[at] == '\\' && at + 1 < text.size()) {
        word += text[++at];
      } else if (quote == 0 ? text[at] == '"' || text[at] == '\'' : text[at] == quote) {
        quote = quote == 0 ? text[at] : '\0';
      } else {
        word += text[at];
      }
    }
    words.push_back({word, std::string(text.substr(start, at - start))});
  }
  return words;
}

NvccArgument NvccArgument::of_word(const std::string& word) {
  if (!word.starts_with('-') || word == "-") return {"", word, {word}};
  const auto equals = word.find('=');
  return {word.substr(0, equals), equals == std::string::npos ? "" : word.substr(equals + 1), {word}};
}

bool NvccArgument::is_one_of(std::initializer_list<std::string_view> names) const {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool NvccArgument::names_architectures() const { return nvcc_grammar().architecture.contains(name); }

Images NvccArgument::images() const {
  if (!names_architectures()) return {};
  auto codes = value;
  if (const auto source = codes.find("arch="); source != std::string::npos)
    codes.erase(source, codes.find(',', source) - source);
  Images named;
  for (const auto& image : images_named_in(codes)) {
    named.insert(image);
    if (is_one_of({"-arch", "--gpu-architecture"}) && image.kind == ImageKind::cubin)
      named.insert({ptx_for(image.sm, image.suffix), ptx_for(image.sm)});
  }
  return named;
}

NvccCall NvccCall::read(const std::vector<std::string>& words, const std::string& prepended,
                        const std::string& appended, const ReadFile& read_file) {
  std::vector<QuotedWord> given;
  for (const auto& word : words) given.push_back({word, word});
  NvccCall call;
  read_arguments(call.arguments, split_quoted(prepended), ArgumentPlace::prepended, read_file, 0);
  read_arguments(call.arguments, given, ArgumentPlace::command_line, read_file, 0);
  read_arguments(call.arguments, split_quoted(appended), ArgumentPlace::appended, read_file, 0);
  return call;
}

bool NvccCall::has(std::initializer_list<std::string_view> names) const {
  return std::any_of(arguments.begin(), arguments.end(), [&](const auto& each) { return each.is_one_of(names); });
}

std::string NvccCall::value_of(std::initializer_list<std::string_view> names) const {
  const auto last =
      std::find_if(arguments.rbegin(), arguments.rend(), [&](const auto& each) { return each.is_one_of(names); });
  return last == arguments.rend() ? "" : last->value;
}

NvccOutput NvccCall::output() const {
  if (!has({""}) || has({"--version", "-V", "--help", "-h", "--list-gpu-code", "-code-ls", "--list-gpu-arch",
                         "-arch-ls", "-E", "--preprocess", "-M", "--generate-dependencies", "-MM",
                         "--generate-nonsystem-dependencies", "-clean", "--clean-targets"}))
    return NvccOutput::nothing;
  if (!lone_ending(*this).empty()) return NvccOutput::lone_code;
  if (has({"-fatbin", "--fatbin"})) return NvccOutput::fatbin;
  const bool stops_early = has({"-c", "--compile", "-dc", "--device-c", "-dw", "--device-w", "-cuda", "--cuda"});
  return stops_early ? NvccOutput::object : NvccOutput::linked;
}

std::vector<std::string> NvccCall::cuda_sources() const {
  const auto language = value_of({"-x", "--x"});
  std::vector<std::string> sources;
  for (const auto& each : arguments) {
    const bool is_cuda =
        language.empty() ? each.value.ends_with(".cu") || each.value.ends_with(".ptx") : language == "cu";
    if (each.name.empty() && is_cuda) sources.push_back(each.value);
  }
  return sources;
}

std::string NvccCall::output_of(const std::string& source) const {
  if (auto named = value_of({"-o", "--output-file"}); !named.empty()) return named;
  const auto ending = output() == NvccOutput::fatbin   ? ".fatbin"
                      : output() == NvccOutput::object ? ".o"
                                                       : lone_ending(*this);
  const std::filesystem::path folder = value_of({"-odir", "--output-directory"});
  return (folder / std::filesystem::path(source).stem()).string() + ending;
}

Images NvccCall::images() const {
  Images all;
  Images of_last_arch;
  for (const auto& each : arguments) {
    if (each.is_one_of({"-arch", "--gpu-architecture"})) {
      of_last_arch = each.images().empty() ? Images{cubin_for(0)} : each.images();
    } else {
      all.merge(each.images());
    }
  }
  // Beside -code, -arch only says what the code is made from.
  if (!has({"-code", "--gpu-code"})) all.merge(of_last_arch);
  return all;
}

std::vector<std::string> NvccCall::architecture_flags() const {
  std::vector<std::string> flags;
  for (const auto& each : arguments) {
    if (each.names_architectures()) add_once(flags, each.name + "=" + each.value);
  }
  return flags;
}

void NvccCall::remove(std::initializer_list<std::string_view> names) {
  std::erase_if(arguments, [&](const NvccArgument& each) { return each.is_one_of(names); });
}

void NvccCall::set_images(const Images& planned) {
  const auto own = images();
  const bool names_lto =
      std::any_of(own.begin(), own.end(), [](const auto& each) { return each.kind == ImageKind::lto; });
  const bool is_lto = !cuda_sources().empty() && (names_lto || has_lto_flag());
  std::erase_if(arguments, [](const NvccArgument& each) { return each.names_architectures(); });
  // Where it compiles, nvcc refuses -dlto beside -gencode.
  if (is_lto) remove({"-dlto", "--dlink-time-opt", "-lto", "--lto"});
  Images wanted;
  for (auto image : planned) {
    if (is_lto && image.kind == ImageKind::cubin) image.kind = ImageKind::lto;
    wanted.insert(image);
  }
  for (const auto& flag : gencode_flags(wanted)) add(flag);
}

NvccCall NvccCall::only_for(const std::string& source) const {
  auto call = *this;
  std::erase_if(call.arguments, [&](const NvccArgument& each) { return each.name.empty() && each.value != source; });
  return call;
}

}  // namespace cuda_portable
