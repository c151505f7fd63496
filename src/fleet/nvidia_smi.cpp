// nvidia-smi's default table, -L and -q, and nvaccelinfo. Its CSV is a table like any other.
#include <fmt/format.h>

#include "compat/floors.hpp"
#include "fleet/fleet.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

std::string banner_driver(std::string_view line) {
  // From R610 it is "KMD Version:". The number after "NVIDIA-SMI" is the tool's own.
  const auto lower = to_lower(line);
  for (const std::string_view label : {"driver version:", "kmd version:"}) {
    const auto at = lower.find(label);
    if (at == std::string::npos) continue;
    const auto words = split(line.substr(at + label.size()), " |");
    if (!words.empty()) return words.front();
  }
  return {};
}

/// "|   0  NVIDIA H200      On  | ..." -> "NVIDIA H200". The row under it begins with a fan speed.
std::optional<std::string> name_in_table_row(std::string_view line) {
  auto words = split(line.substr(1, line.find('|', 1) - 1), " \t");
  if (words.size() < 3 || !parse_digits(words.front())) return std::nullopt;
  words.pop_back();
  std::string name;
  for (std::size_t i = 1; i < words.size(); ++i) name += (i > 1 ? " " : "") + words[i];
  return name;
}

/// nvaccelinfo gives the CUDA version of the driver: 12030.
std::string branch_of_listed_cuda(const ListingLine& line, const std::string& value, const Fleet& fleet) {
  const auto number = parse_digits(value).value_or(0);
  const auto branch = branch_of_cuda(cuda_version_of_number(number));
  if (!branch)
    fleet.refuse(line.number,
                 fmt::format("no driver branch is known for CUDA driver version '{}'; delete this line", value));
  return branch->text();
}

}  // namespace

void read_nvidia_smi(ListingLines lines, Fleet& fleet) {
  std::string driver;
  bool in_gpu_table = false;
  std::optional<Sighting> pending;
  const auto start = [&](std::optional<Sighting> next) {
    if (pending) fleet.add(*pending);
    pending = std::move(next);
  };
  for (const auto& line : lines) {
    const auto text = trim(line.text);
    const auto colon = text.find(':');
    const auto key = to_lower(trim(text.substr(0, colon)));
    const std::string value(colon == std::string_view::npos ? "" : trim(text.substr(colon + 1)));
    if (key.starts_with("| nvidia-smi ")) {
      driver = banner_driver(text);
      in_gpu_table = true;
    } else if (key.starts_with("| processes") || key.starts_with("| mig devices")) {
      in_gpu_table = false;
    } else if (text.starts_with('|')) {
      if (const auto name = in_gpu_table ? name_in_table_row(text) : std::nullopt)
        start(Sighting{line.number, *name, {}, driver, {}, {}});
    } else if (key.starts_with("gpu ") && parse_digits(key.substr(4)) && colon != std::string_view::npos &&
               text.substr(colon).starts_with(": ")) {
      start(
          Sighting{line.number, std::string(trim(value.substr(0, to_lower(value).find("(uuid")))), {}, driver, {}, {}});
    } else if (key == "device name" || key == "product name") {
      start(Sighting{line.number, value, {}, driver, {}, {}});
    } else if (key == "device revision number" && pending) {
      pending->capability = value;
    } else if (key == "cuda driver version") {
      driver = branch_of_listed_cuda(line, value, fleet);
    } else if ((key == "driver version" || key == "kmd version") && Version::parse(value)) {
      driver = value;
    } else if (key == "nvrm version") {
      for (const auto& word : split(value, " ")) {
        if (word.find('.') != std::string::npos && Version::parse(word)) driver = word;
      }
    }
  }
  start(std::nullopt);
}

}  // namespace cuda_portable
