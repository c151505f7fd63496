#pragma once

#include <string>
#include <vector>
#include "shipped/release_search.hpp"

#include "report/context.hpp"
#include "shipped/inventory.hpp"
#include "shipped/release_diff.hpp"
#include "shipped/support_report.hpp"

namespace cuda_portable {

std::string check_as_json(const std::vector<FileResult>& results, const ReportContext& context);
std::string inventories_as_json(const std::vector<Inventory>& inventories, const ReportContext& context);
std::string diff_as_json(const ReleaseDiff& diff, const ReportContext& context);
std::string supports_as_json(const SupportReport& report, const ReportContext& context, const Search* search = nullptr);
/// CTest's resource specification for this many GPUs, one test at a time on each.
std::string ctest_resources_as_json(std::size_t gpus);

}  // namespace cuda_portable
