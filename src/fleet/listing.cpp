#include <iconv.h>

#include <algorithm>
#include <unordered_map>

#include "fleet/fleet.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::string from_utf16(std::string text, const std::string& path) {
  std::string converted(text.size() * 2, '\0');
  char* input = text.data();
  char* output = converted.data();
  std::size_t input_left = text.size();
  std::size_t output_left = converted.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) != -1) {
    iconv(converter, &input, &input_left, &output, &output_left);
    iconv_close(converter);
  }
  if (input_left != 0) throw InputError("{}: cannot decode this UTF-16 file; save it as UTF-8", path);
  converted.resize(converted.size() - output_left);
  return converted;
}

/// clush colours its host names.
std::string without_colours(std::string_view text) {
  std::string plain;
  for (auto at = text.find("\x1b["); at != std::string_view::npos; at = text.find("\x1b[")) {
    plain += text.substr(0, at);
    text.remove_prefix(std::min(text.size() - 1, text.find_first_not_of("0123456789;", at + 2)) + 1);
  }
  return plain += text;
}

std::string as_plain_text(std::string text, const std::string& path) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = from_utf16(std::move(text), path);
  if (text.find('\0') != std::string::npos) throw InputError("{}: not a text file. Save a spreadsheet as CSV", path);
  // A byte-order mark, also where files were joined, and spreadsheets' non-breaking spaces.
  for (const std::string_view mark : {"\xEF\xBB\xBF", "\xC2\xA0"}) {
    std::size_t kept = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] == mark[0] && text.compare(at, mark.size(), mark) == 0) {
        at += mark.size() - 1;
        if (mark.size() == 2) text[kept++] = ' ';
      } else {
        text[kept++] = text[at];
      }
    }
    text.resize(kept);
  }
  return without_colours(text);
}

std::vector<ListingLine> non_empty_lines(std::string_view text) {
  std::vector<ListingLine> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const auto end = static_cast<std::size_t>(
        std::find_if(text.begin(), text.end(), [](char letter) { return letter == '\n' || letter == '\r'; }) -
        text.begin());
    const auto content = trim(text.substr(0, end));
    if (!content.empty() && !content.starts_with('#') && !content.starts_with("```") && !content.starts_with("$ "))
      lines.push_back({text.substr(0, end), number});
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
  }
  return lines;
}

/// The "gpu001" of "gpu001: ...", as pdsh and clush print it.
std::string_view host_prefix(std::string_view line) {
  const auto end = line.find_first_of(": \t/=\"");
  const bool is_prefix =
      end != std::string_view::npos && end > 0 && line[end] == ':' && (end + 1 == line.size() || line[end + 1] == ' ');
  return is_prefix ? line.substr(0, end) : std::string_view();
}

bool is_host_rule(std::string_view line) {
  line = trim(line);
  return line.size() >= 10 && line.size() <= 16 && line.find_first_not_of('-') == std::string_view::npos;
}

/// Parallel shells interleave their hosts' lines; `clush -b` and dshbak put each host's name between two rules.
std::vector<std::vector<ListingLine>> lines_by_host(const std::vector<ListingLine>& lines) {
  const auto prefixed = std::count_if(lines.begin(), lines.end(),
                                      [](const ListingLine& line) { return !host_prefix(line.text).empty(); });
  const bool has_prefixes = static_cast<std::size_t>(prefixed) * 2 > lines.size();
  std::vector<std::vector<ListingLine>> hosts(1);
  std::unordered_map<std::string_view, std::size_t> index_of;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    auto line = lines[at];
    if (has_prefixes) {
      const auto host = host_prefix(line.text);
      if (host.empty()) {
        const bool is_title = at == 0 && line.text.find_first_of("0123456789") == std::string_view::npos;
        if (!is_title) hosts.front().push_back(line);
        continue;
      }
      line.text.remove_prefix(std::min(host.size() + 2, line.text.size()));
      const auto [entry, is_new] = index_of.try_emplace(host, hosts.size());
      if (is_new) hosts.emplace_back();
      if (!trim(line.text).empty()) hosts[entry->second].push_back(line);
    } else if (at + 2 < lines.size() && is_host_rule(line.text) && is_host_rule(lines[at + 2].text)) {
      hosts.emplace_back();
      at += 2;
    } else {
      hosts.back().push_back(line);
    }
  }
  return hosts;
}

using ListingReader = void (*)(ListingLines, Fleet&);

ListingReader reader_for(const std::string& lower) {
  const auto has = [&](std::initializer_list<std::string_view> marks) {
    return std::any_of(marks.begin(), marks.end(),
                       [&](std::string_view mark) { return lower.find(mark) != std::string::npos; });
  };
  if (has({"nvidia.com/", "gke-accelerator"})) return read_kubernetes;
  if (has({"resources_available.", "gpu_status =", " gpus = "})) return read_pbs;
  if (has({"| nvidia-smi ", "(uuid: gpu-", "device name:", "product name  "})) return read_nvidia_smi;
  if (has({"gres=", "name=gpu", "autodetect="})) return read_slurm;
  for (auto at = lower.find("gpu:"); at != std::string::npos; at = lower.find("gpu:", at + 1)) {
    const bool starts_word = at == 0 || std::string_view(" \t\n,;:/|\"").find(lower[at - 1]) != std::string_view::npos;
    if (starts_word && at + 4 < lower.size() && lower[at + 4] > ' ') return read_slurm;
  }
  return read_table;
}

/// A node that did not answer has GPUs that we know nothing of.
void refuse_failed_nodes(const std::vector<ListingLine>& lines, const Fleet& fleet) {
  for (const auto& line : lines) {
    for (const std::string_view mark : {"exited with exit code", "NVIDIA-SMI has failed", "Failed to initialize NVML",
                                        "Unable to determine the device"}) {
      if (line.text.find(mark) == std::string_view::npos) continue;
      fleet.refuse(
          line.number,
          fmt::format("a node did not list its GPUs: '{:.120}'. List it again, or delete this line", trim(line.text)));
    }
  }
}

}  // namespace

void read_listing(std::string text, const std::string& path, Fleet& fleet) {
  text = as_plain_text(std::move(text), path);
  const auto lines = non_empty_lines(text);
  const auto reader = reader_for(to_lower(text));
  const auto before = fleet.sightings();
  fleet.start_file(path);
  refuse_failed_nodes(lines, fleet);
  if (reader == read_kubernetes) {
    reader(lines, fleet);
  } else {
    for (const auto& host : lines_by_host(lines)) {
      if (!host.empty()) reader(host, fleet);
    }
  }
  if (fleet.sightings() == before) {
    throw InputError(
        "{}: no GPU is listed here. Try nvidia-smi --query-gpu=name,compute_cap,driver_version --format=csv, "
        "or sinfo -o \"%P %G\"",
        path);
  }
}

}  // namespace cuda_portable
