#include <fmt/format.h>

#include "cli/shipped_commands.hpp"
#include "report/json_report.hpp"
#include "report/text_report.hpp"

namespace cuda_portable {

int inspect_command(const InspectOptions& options) {
  std::vector<Inventory> inventories;
  const auto keep = [&](Inventory inventory) {
    if (options.json) {
      inventories.push_back(std::move(inventory));
    } else {
      fmt::print("{}", inventory_as_text(inventory));
    }
    return true;
  };
  Tree tree;
  const auto& gaps = tree.gaps;
  for_each_binary(
      options.paths, options.inputs, tree,
      [&](const DeviceCode& code, bool was_named) {
        return (was_named || code.binary().device_code_bytes() > 0) && keep(take_inventory(code, options.kernels));
      },
      [&](const std::string& path) {
        Inventory nothing;
        nothing.path = path;
        keep(nothing);
      });
  if (options.json) fmt::print("{}", inventories_as_json(inventories, {.gaps = gaps}));
  return gaps.unreadable.empty() ? exit_fine : exit_bad_input;
}

}  // namespace cuda_portable
