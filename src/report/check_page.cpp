#include <fmt/format.h>

#include <algorithm>

#include "os/demangle.hpp"
#include "report/html.hpp"
#include "report/page_report.hpp"
#include "shipped/repeated_causes.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

using SurveyedFile = std::pair<const FileResult*, const Survey*>;

/// The verdicts on all of these files together. GPUs that nobody named, and that run nothing, are left out.
struct GpuVerdicts {
  Gpu gpu;
  Verdict own;
  std::vector<Verdict> grid;
};

/// The files of a container image are judged only for the GPUs of its host.
std::vector<GpuVerdicts> combine_by_gpu(const std::vector<SurveyedFile>& files) {
  std::vector<GpuVerdicts> all;
  std::map<std::string, std::size_t> places;
  for (const auto& [result, survey] : files) {
    for (std::size_t index = 0; index < result->gpus.size(); ++index) {
      const auto& cell = result->gpus[index];
      const auto [place, is_new] = places.try_emplace(gpu_with_driver(cell.gpu), all.size());
      auto& row =
          is_new ? all.emplace_back(GpuVerdicts{cell.gpu, cell.verdict, survey->grid[index]}) : all[place->second];
      row.own = combined(row.own, cell.verdict);
      std::transform(row.grid.begin(), row.grid.end(), survey->grid[index].begin(), row.grid.begin(), combined);
    }
  }
  return all;
}

Table driver_grid(const std::vector<SurveyedFile>& files) {
  Table rows(1, {Cell("GPU")});
  for (const auto& driver : recent_driver_branches()) rows[0].emplace_back(driver.text());
  for (const auto& [gpu, own, verdicts] : combine_by_gpu(files)) {
    if (files.front().first->lists_known_gpus &&
        std::all_of(verdicts.begin(), verdicts.end(), [](Verdict each) { return each == Verdict::fail; }))
      continue;
    auto& row = rows.emplace_back(1, gpu_with_capability(gpu));
    row.insert(row.end(), verdicts.begin(), verdicts.end());
  }
  return rows;
}

std::vector<Cell> verdict_tags(const std::vector<SurveyedFile>& files) {
  std::vector<Cell> cells;
  for (const auto& [gpu, verdict, grid] : combine_by_gpu(files)) {
    if (!files.front().first->lists_known_gpus || verdict != Verdict::fail)
      cells.emplace_back(verdict).text.insert(0, gpu.name + " ");
  }
  return cells;
}

std::string size_chart(const Survey& survey) {
  std::uint64_t largest = 1;
  for (const auto& [name, totals] : survey.inventory.images) largest = std::max(largest, totals.stored_bytes);
  const auto percent = [&](std::uint64_t bytes) {
    return 99.0 * static_cast<double>(bytes) / static_cast<double>(largest);
  };
  std::string html =
      "<h3>Bytes by architecture</h3>\n<p>Orange is what none of these GPUs would use.<table class=chart>\n";
  for (const auto& [name, totals] : survey.inventory.images) {
    const auto unused = survey.unused_bytes.contains(name) ? survey.unused_bytes.at(name) : 0;
    html += fmt::format(
        R"(<tr><td>{}<td>{}<td><span class=bar style="width:{:.1f}%"></span><span class="bar unused" style="width:{:.1f}%"></span>)"
        "\n",
        name.text(), format_bytes(totals.stored_bytes), percent(totals.stored_bytes - unused), percent(unused));
  }
  return html + "</table>\n";
}

std::string size_tables(const Survey& survey) {
  Table unused(1, {Cell("Image"), Cell("Bytes")});
  for (const auto& [name, bytes] : survey.unused_bytes) unused.push_back({name.text(), format_bytes(bytes)});
  Table kernels(1, {Cell("Kernel"), Cell("Machine code, all cubins")});
  for (const auto& [bytes, symbol] : survey.largest_kernels)
    kernels.push_back({fmt::format("{:.300}", short_kernel_name(symbol)), format_bytes(bytes)});
  return fmt::format("<h3>Images that none of these GPUs would use</h3>\n{}<h3>Largest kernels</h3>\n{}",
                     unused.size() == 1
                         ? "<p>None."
                         : "<p>Keep the newest plain PTX all the same: later GPUs need it." + html_table(unused),
                     kernels.size() == 1 ? "<p>There is no cubin." : html_table(kernels));
}

std::string checked_package_fold(std::vector<SurveyedFile> files, bool verbose) {
  constexpr std::size_t most_files = 50;
  const auto tags = verdict_tags(files);
  std::stable_sort(files.begin(), files.end(), [](const auto& left, const auto& right) {
    return std::pair(!left.first->findings.empty(), left.second->inventory.bytes) >
           std::pair(!right.first->findings.empty(), right.second->inventory.bytes);
  });
  const auto shown = verbose ? files.size() : std::min(files.size(), most_files);
  std::string body;
  for (const auto& file : std::span(files).first(shown)) {
    const auto& [result, survey] = file;
    body += html_fold(
        path_in_package(result->path), verdict_tags({file}),
        html_findings(result->findings) + html_table(driver_grid({file})) + size_chart(*survey) + size_tables(*survey));
  }
  if (shown < files.size())
    body += fmt::format("<p>And {} more files; --verbose shows them.</p>\n", files.size() - shown);
  return html_fold(files.front().second->package, tags, body);
}

Cell overall_verdict(const std::vector<FileResult>& results, const ReportContext& context) {
  const auto failing =
      std::count_if(results.begin(), results.end(), [](const auto& each) { return has_errors(each.findings); });
  const auto unreadable = context.gaps.unreadable.size();
  Cell answer(failing == 0 && unreadable == 0 ? Verdict::cubin : Verdict::fail);
  answer.text = failing > 0 ? fmt::format("The check fails for {} of {}.", failing, count_of(results.size(), "file"))
                : unreadable > 0 ? fmt::format("The check fails: {} could not be read.", count_of(unreadable, "file"))
                                 : fmt::format("The check passes for {}.", count_of(results.size(), "file"));
  return answer;
}

}  // namespace

std::string check_as_html(const std::vector<FileResult>& results, const std::vector<Survey>& surveys,
                          const ReportContext& context) {
  std::vector<SurveyedFile> files;
  std::map<std::string, std::vector<SurveyedFile>> by_package;
  for (const auto& result : results) {
    if (result.gpus.empty()) continue;
    const auto& survey = surveys.at(files.size());
    by_package[survey.package].push_back(files.emplace_back(&result, &survey));
  }
  std::string top;
  if (!files.empty()) {
    top = html_grid(driver_grid(files), {{Verdict::cubin, "Machine code loads."},
                                         {Verdict::jit, "The driver compiles PTX for some of it."},
                                         {Verdict::partial, "Some of it loads, and some does not."},
                                         {Verdict::fail, "Nothing loads."},
                                         {Verdict::unknown, "The facts do not settle it."}});
  }
  if (const auto findings = gather_findings(results, context.verbose); !findings.empty())
    top += "<h2>Causes</h2>\n" + html_findings(findings);
  std::string packages;
  for (const auto& [name, own] : by_package) packages += checked_package_fold(own, context.verbose);
  return html_page("check", context, overall_verdict(results, context), top, packages);
}

}  // namespace cuda_portable
