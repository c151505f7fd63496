#include "shipped/baseline.hpp"

#include <algorithm>

#include "binary/binary.hpp"
#include "os/demangle.hpp"
#include "os/files.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

constexpr int baseline_schema = 1;

/// A CUTLASS kernel's name runs to many kilobytes. FNV-1a is the same on every platform, which std::hash is not.
std::string abridged_item(const std::string& name) {
  constexpr std::size_t longest = 120;
  auto text = printable(name);
  if (text.size() <= longest) return text;
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
  return fmt::format("{}#{:016x}", printable(text.substr(0, longest)), hash);
}

}  // namespace

Baseline::Baseline(BaselineOptions options, std::vector<std::string> inputs)
    : options_(std::move(options)), inputs_(std::move(inputs)) {
  if (!options_.read_from.empty()) load();
}

void Baseline::load() {
  const auto& path = options_.read_from;
  const auto text = read_text_file(path);
  if (!text) throw InputError("{}: cannot open this baseline. Make it with --write-baseline", path);
  const auto document = parse_shallow_json(*text, path);
  try {
    if (document.at("schema") != baseline_schema)
      throw InputError("{}: this tool reads baselines of schema {}", path, baseline_schema);
    for (const auto& row : document.at("accepted").get<std::vector<nlohmann::json>>()) {
      auto& entry = entries_[{row.value("file", ""), row.at("code").get<std::string>(), row.value("gpu", "")}];
      entry.items.merge(row.value("items", std::set<std::string>()));
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{}: not a baseline: {}", path, error.what());
  }
}

std::string Baseline::path_within_input(const std::string& path) const {
  std::size_t start = 0;
  for (const auto& input : inputs_) {
    if (path.starts_with(input) && (input.ends_with('/') || path[input.size()] == '/' || path[input.size()] == '!'))
      start = std::max(start, input.size());
  }
  if (start == 0) return own_name(path);
  if (const auto member = path.rfind('!'); member != std::string::npos && member >= start) start = member + 1;
  return path.substr(std::min(path.find_first_not_of('/', start), path.size()));
}

bool Baseline::accepts(const Finding& finding, const std::vector<std::string>& particulars) {
  if (!is_in_use() || finding.severity == Severity::note) return false;
  const std::tuple key(printable(path_within_input(finding.file)), std::string(finding.code->name), finding.gpu);
  const bool is_writing = !options_.write_to.empty();
  if (!is_writing && !entries_.contains(key)) return false;
  // By name, since a static kernel's symbol changes with its file's path.
  std::set<std::string> items;
  for (const auto& name : demangle_all(finding.kernels)) items.insert(abridged_item(name));
  for (const auto& particular : particulars) items.insert(abridged_item(particular));
  auto& entry = entries_[key];
  entry.is_matched = true;
  if (is_writing) entry.items.insert(items.begin(), items.end());
  if (!std::includes(entry.items.begin(), entry.items.end(), items.begin(), items.end())) return false;
  ++accepted_;
  return true;
}

void Baseline::save() const {
  if (options_.write_to.empty()) return;
  auto rows = nlohmann::json::array();
  for (const auto& [key, entry] : entries_) {
    const auto& [file, code, gpu] = key;
    rows.push_back({{"file", file}, {"code", code}, {"gpu", gpu}, {"items", entry.items}});
  }
  write_file_atomically(options_.write_to,
                        nlohmann::json{{"schema", baseline_schema}, {"accepted", rows}}.dump(2) + "\n");
}

std::size_t Baseline::stale() const {
  return static_cast<std::size_t>(
      std::count_if(entries_.begin(), entries_.end(), [](const auto& entry) { return !entry.second.is_matched; }));
}

}  // namespace cuda_portable
