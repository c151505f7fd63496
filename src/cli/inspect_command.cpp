#include <fmt/format.h>

#include "cli/commands.hpp"
#include "report/text_report.hpp"

namespace cuda_portable {

int inspect_command(const InspectOptions& options) {
  std::vector<Inventory> inventories;
  const auto unreadable = for_each_binary(options.paths, [&](const DeviceCode& code) {
    inventories.push_back(take_inventory(code, options.kernels));
    if (!options.json) fmt::print("{}", inventory_as_text(inventories.back()));
  });
  if (options.json) fmt::print("{}", inventories_as_json(inventories, unreadable));
  return unreadable.empty() ? exit_fine : exit_bad_input;
}

}  // namespace cuda_portable
