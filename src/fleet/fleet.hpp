#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compat/gpu.hpp"

namespace cuda_portable {

struct ListingLine {
  std::string_view text;
  std::size_t number = 0;
};
using ListingLines = std::span<const ListingLine>;

/// What a listing says of one GPU. Any part may be missing.
struct Sighting {
  std::size_t line = 0;
  std::string name;
  std::string capability;
  std::string driver;
  std::string host_cpu;
  /// Where the listing only says "a GPU": the node's features, one of which may name it.
  std::vector<std::string> hints;
};

/// Identifies sightings and keeps the oldest driver of each distinct GPU.
class Fleet {
 public:
  /// Each mapping is `NAME=GPU`.
  explicit Fleet(const std::vector<std::string>& mappings);

  void start_file(std::string path) { path_ = std::move(path); }
  void add(const Sighting& sighting);
  [[noreturn]] void refuse(std::size_t line, const std::string& problem) const;
  /// Keeps each file's first doubt.
  void warn_once(std::size_t line, const std::string& doubt);
  [[nodiscard]] const std::map<std::string, std::string>& warnings_by_file() const { return warnings_; }

  /// The product, or the mapped GPU, that a name stands for. A bare number is no name here.
  const std::optional<Gpu>& identify(std::string_view name);
  [[nodiscard]] std::size_t sightings() const { return sightings_; }
  /// By rising compute capability.
  [[nodiscard]] std::vector<Gpu> gpus() const;

 private:
  Gpu resolve(const Sighting& sighting);

  std::string path_;
  std::map<std::string, std::string> warnings_;
  std::map<std::string, Gpu> mapped_;
  std::map<std::string, std::optional<Gpu>, std::less<>> identified_;
  std::map<std::tuple<int, std::string, std::string>, Gpu> gpus_;
  std::size_t sightings_ = 0;
};

/// "8.0", and as spreadsheets save it: "8,0", "8".
std::optional<int> parse_listed_capability(std::string text);
/// Blank, "N/A", "none" and the like.
bool is_blank_value(std::string_view text);

// One reader for each shape of listing; they get the lines of one host.
void read_nvidia_smi(ListingLines lines, Fleet& fleet);
void read_slurm(ListingLines lines, Fleet& fleet);
void read_pbs(ListingLines lines, Fleet& fleet);
void read_kubernetes(ListingLines lines, Fleet& fleet);
void read_table(ListingLines lines, Fleet& fleet);

/// Tells the shape of a listing and reads it. `path` is for messages.
void read_listing(std::string text, const std::string& path, Fleet& fleet);
inline constexpr std::size_t max_listing_bytes = std::size_t{256} << 20U;

}  // namespace cuda_portable
