#include "compat/floors.hpp"

#include <algorithm>

#include "compat/facts.hpp"

namespace cuda_portable {
namespace {

const Toolkit* first_toolkit_reading(const Version& ptx) {
  const auto& toolkits = facts().toolkits;
  const auto found = std::find_if(toolkits.begin(), toolkits.end(), [&](const Toolkit& row) { return row.ptx >= ptx; });
  return found == toolkits.end() ? nullptr : &*found;
}

template <typename Holds>
bool holds_for_a_toolkit(const Holds& holds) {
  return std::any_of(facts().toolkits.begin(), facts().toolkits.end(), holds);
}

Floor floor_at(const std::optional<Version>& version, Reason cause) {
  cause.limit = version.value_or(Version());
  return {version, std::move(cause)};
}

}  // namespace

void Floor::raise_to(const Floor& other) {
  if (version && (!other.version || *other.version > *version)) *this = other;
}

Floor runtime_floor(const Build& build) {
  const auto toolkit = build.toolkit.value_or(Version());
  const auto major = facts().major_floors.find(toolkit.major_number());
  if (major == facts().major_floors.end())
    return floor_at(std::nullopt, {.cause = Cause::toolkit_unknown, .version = toolkit});
  auto version = major->second.on(build.is_windows);
  // The first toolkit of a major also runs on the earlier driver that it shipped with.
  if (const auto* row = facts().toolkit(toolkit)) version = std::min(version, row->driver.on(build.is_windows));
  return floor_at(version, {.cause = Cause::driver_too_old, .version = toolkit});
}

Floor gpu_floor(int sm) {
  const auto* architecture = facts().architecture(sm);
  if (architecture == nullptr || !architecture->first_driver) return {};
  auto floor = floor_at(architecture->first_driver, {Cause::before_first_driver});
  floor.confirmed = architecture->is_first_driver_confirmed;
  return floor;
}

Floor floor_of_cuda(const Version& cuda, bool is_windows, Reason cause) {
  const auto* row = facts().toolkit(cuda);
  return floor_at(row == nullptr ? std::nullopt : std::optional(row->driver.on(is_windows)), std::move(cause));
}

Floor feature_floor(const std::string& feature, bool is_windows, Reason cause) {
  return floor_of_cuda(facts().feature_cuda.at(feature), is_windows, std::move(cause));
}

std::vector<Floor> image_floors(const Candidate& image, bool is_windows) {
  std::vector<Floor> floors;
  if (image.is_concatenated) floors.push_back(feature_floor("concat", is_windows, {Cause::concat_too_new, image.name}));
  if (image.is_zstd) floors.push_back(feature_floor("zstd", is_windows, {Cause::compression_too_new, image.name}));
  if (image.name.kind == ImageKind::tile)
    floors.push_back(floor_of_cuda(image.ptx_version, is_windows, {Cause::ptx_too_new, image.name, image.ptx_version}));
  if (image.name.kind == ImageKind::ptx) {
    const auto* reader = first_toolkit_reading(image.ptx_version);
    floors.push_back(floor_at(reader == nullptr ? std::nullopt : std::optional(reader->driver.on(is_windows)),
                              {Cause::ptx_too_new, image.name, image.ptx_version}));
  }
  return floors;
}

Floor driver_floor(const Build& build, const Candidate& image, int sm) {
  auto floor = runtime_floor(build);
  floor.raise_to(build.imports);
  floor.raise_to(gpu_floor(sm));
  for (const auto& other : image_floors(image, build.is_windows)) floor.raise_to(other);
  const auto* exception = image.name.is_plain_ptx() ? nullptr : facts().cubin_exception(image.name.sm, sm);
  if (exception != nullptr && exception->from_cuda)
    floor.raise_to(floor_at(branch_of_cuda(*exception->from_cuda), {Cause::no_image, image.name}));
  return floor;
}

std::optional<Version> toolkit_of_ptx(const Version& ptx) {
  const auto* toolkit = first_toolkit_reading(ptx);
  // Every driver in the tables reads what is older than they are.
  if (toolkit == nullptr || (toolkit->ptx != ptx && toolkit != facts().toolkits.data())) return std::nullopt;
  return toolkit->version;
}

std::optional<Version> branch_of_cuda(const Version& cuda) {
  const auto* toolkit = facts().toolkit(cuda);
  if (toolkit == nullptr) return std::nullopt;
  return toolkit->driver.on_linux.branch();
}

bool is_bundled_driver(const Version& driver) {
  return holds_for_a_toolkit(
      [&](const Toolkit& row) { return row.driver.on_linux == driver || row.driver.on_windows == driver; });
}

bool is_windows_number(const Version& driver) {
  if (std::count(driver.text().begin(), driver.text().end(), '.') != 1) return false;
  return holds_for_a_toolkit([&](const Toolkit& row) { return row.driver.on_windows.text() == driver.text(); }) ||
         (driver > facts().toolkits.front().driver.on_linux && !holds_for_a_toolkit([&](const Toolkit& row) {
            return row.driver.on_linux.major_number() == driver.major_number();
          }));
}

Version comparable_driver(int sm, const Version& driver) {
  if (!facts().is_tegra(sm)) return driver;
  auto comparable = driver.branch();
  for (const auto& [from, cuda] : facts().jetson_cuda) {
    if (from.major_number() == driver.major_number() && driver.reaches(from))
      comparable = branch_of_cuda(cuda).value_or(comparable);
  }
  return comparable;
}

}  // namespace cuda_portable
