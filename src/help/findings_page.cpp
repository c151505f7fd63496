#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "findings/codes.hpp"
#include "help/usage.hpp"

namespace cuda_portable {
namespace {

constexpr std::string_view findings_introduction = R"(# Findings and their codes

A finding is one thing that the tool has to say. It has a severity, a sentence, details and fixes. Its code follows the
sentence in brackets, and does not change between releases. `cuda-portable findings` prints this page.

An **error** gives exit code 1: something certainly fails, or a gate could not establish that it runs. A **warning** is
for what fails only on a path that the program may avoid, and can be exempted by its code: `check --ignore
kernel-missing`, or `cuda_verify_fatbin(app IGNORE kernel-missing)`. The tables give each code's usual severity, which a
command's policy may change.

If you come here from a CUDA error, run `cuda-portable doctor ./app` where it fails, or look for its number below. "No
kernel image is available" is 209, "unsupported toolchain" is 222, "driver version is insufficient" is 35, and "named
symbol not found" is 500. Error 221 means that the driver's `libnvidia-ptxjitcompiler` is missing, often in a container.
)";

/// In the order of `Topic`.
constexpr std::array<std::string_view, 8> topic_headings{"What stops a fatbin or a program",
                                                         "Why a verdict is `unknown`",
                                                         "What fails on some paths",
                                                         "What a build or a policy asked for",
                                                         "From `supports`",
                                                         "From `diff`",
                                                         "From `load`, `run` and `ptxas`",
                                                         "From `doctor`"};

}  // namespace

std::string findings_page() {
  std::string page(findings_introduction);
  for (std::size_t index = 0; index < topic_headings.size(); ++index) {
    const auto is_here = [&](const Declaration& each) { return each.topic == static_cast<Topic>(index); };
    const bool has_errors = std::any_of(all_codes().begin(), all_codes().end(), [&](const Declaration& each) {
      return is_here(each) && !each.cuda_error.empty();
    });
    page += fmt::format("\n## {}\n\n| Code | Severity |{} Meaning |\n|---|---|---|{}\n", topic_headings.at(index),
                        has_errors ? " CUDA error |" : "", has_errors ? "---|" : "");
    for (const auto& each : all_codes()) {
      if (!is_here(each)) continue;
      page += fmt::format("| `{}` | {} |{} {} |\n", each.name, name_of(each.severity),
                          has_errors ? fmt::format(" {} |", each.cuda_error) : "", each.explanation);
    }
  }
  return page;
}

}  // namespace cuda_portable
