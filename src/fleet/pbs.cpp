// pbsnodes -a, of PBS Professional and of Torque. Sites choose the resource that names the GPU.
#include "fleet/fleet.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

struct PbsNode {
  std::size_t gpu_line = 0;  ///< Where the node is said to have GPUs
  std::vector<Sighting> named;
  Sighting shared;

  void read(std::size_t line, const std::string& key, const std::string& value) {
    const auto ends = [&](std::string_view end) { return key.ends_with(end); };
    if (ends("ngpus") || key == "gpus") {
      if (parse_digits(value).value_or(0) > 0) gpu_line = line;
    } else if (key == "gpu_status") {
      for (const auto& item : split(value, ";,")) {
        const auto equals = item.rfind('=');
        if (item.find("gpu_product_name=") != std::string::npos)
          named.push_back({line, item.substr(equals + 1), {}, {}, {}, {}});
        if (item.starts_with("driver_ver=")) shared.driver = item.substr(equals + 1);
      }
    } else if (ends("gpu_model") || ends("gpu_type") || ends("gputype") || ends("gpumodel") || ends("gpu_name") ||
               ends("accelerator_model")) {
      for (const auto& name : split(value, ",")) {
        if (!is_blank_value(name)) named.push_back({line, name, {}, {}, {}, {}});
      }
    } else if (ends("gpu_driver") || ends("driver_version")) {
      shared.driver = value;
    } else if (ends(".model") || key == "properties") {
      // Cabeus says "mil_a100".
      shared.hints = split(value, ",_");
      shared.hints.push_back(value);
    }
  }

  void report(Fleet& fleet) {
    if (named.empty() && gpu_line != 0) fleet.add({gpu_line, {}, {}, shared.driver, {}, shared.hints});
    for (auto& sighting : named) {
      sighting.driver = shared.driver;
      fleet.add(sighting);
    }
  }
};

}  // namespace

void read_pbs(ListingLines lines, Fleet& fleet) {
  PbsNode node;
  for (const auto& line : lines) {
    const auto equals = line.text.find('=');
    if (equals == std::string_view::npos) {
      node.report(fleet);
      node = {};
    } else if (const auto key = to_lower(trim(line.text.substr(0, equals))); !key.starts_with("resources_assigned")) {
      node.read(line.number, key, std::string(trim(line.text.substr(equals + 1))));
    }
  }
  node.report(fleet);
}

}  // namespace cuda_portable
