#include "shipped/pip.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "os/process.hpp"
#include "support/json.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

/// --only-binary does not stop pip from building what a path or a URL names, which runs that package's code.
constexpr const char* pip_without_builds = R"(
import os, runpy, sys
def refuse_builds(event, arguments):
    if event == "subprocess.Popen" and any(sign in str(arguments[1]) for sign in ("_in_process", "egg_info", "__pip-runner__")):
        print("ERROR: this is no wheel, and building it would run its code", flush=True)
        os._exit(1)
sys.addaudithook(refuse_builds)
sys.path[:] = filter(None, sys.path)
runpy.run_module("pip", run_name="__main__", alter_sys=True)
)";

std::string find_python() {
  if (auto named = environment_value("CUDA_PORTABLE_PYTHON").value_or(""); !named.empty()) return named;
  for (const char* name : {"python3", "python"}) {
    if (auto path = find_program(name)) return *path;
  }
  throw InputError("resolving requirements needs Python with pip, and there is no python3 on PATH");
}

std::string percent_decoded(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_escape =
        text[at] == '%' && at + 2 < text.size() && std::isxdigit(text[at + 1]) != 0 && std::isxdigit(text[at + 2]) != 0;
    plain += is_escape ? static_cast<char>(std::stoi(std::string(text.substr(at + 1, 2)), nullptr, 16)) : text[at];
    if (is_escape) at += 2;
  }
  return plain;
}

}  // namespace

std::string ResolvedWheel::file_name() const {
  return last_name(percent_decoded(url.substr(0, url.find_first_of("?#"))));
}

Pip::Pip() : python_(find_python()) {}

std::string Pip::run(const std::string& job, std::vector<std::string> arguments) const {
  fmt::print(stderr, "{}\n", printable(job));
  arguments.insert(arguments.begin(), {python_, "-c", pip_without_builds, "--disable-pip-version-check", "--no-input"});
  arguments.emplace_back("--only-binary=:all:");
  auto [result, output] = run_captured(std::move(arguments), scratch_.path() / "output");
  if (result.succeeded()) return std::move(output);
  if (output.find("No module named pip") != std::string::npos)
    throw InputError("resolving requirements needs pip, which {} lacks. Run `python3 -m ensurepip`", python_);
  // What it was last at says which requirement an error is about.
  std::vector<std::string> lines;
  for (const auto& line : split(output, "\n")) {
    const bool is_step =
        line.starts_with("Collecting") || line.starts_with("Processing") || line.starts_with("Obtaining");
    if (is_step) lines.clear();
    if (is_step || line.starts_with("ERROR") || line.starts_with("no such option"))
      lines.push_back(fmt::format("{:.300}", line));
    if (line.starts_with("WARNING: Retrying (Retry(total=0")) lines.emplace_back("the index cannot be reached");
  }
  throw PipFailure("pip 22.2 or newer, taking wheels only, {}: {}", result.describe(), fmt::join(lines, "; "));
}

std::vector<ResolvedWheel> Pip::resolve(const std::vector<std::string>& arguments) const {
  const auto report = (scratch_.path() / "report.json").string();
  // With a target, pip does not mind a Python that the system manages.
  std::vector<std::string> words{"install", "--dry-run", "--ignore-installed", "--report", report};
  words.insert(words.end(), {"--no-user", "--target", (scratch_.path() / "nowhere").string()});
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::ignore = run(fmt::format("Resolving {}", fmt::join(arguments, " ")), words);
  std::vector<ResolvedWheel> wheels;
  try {
    using Pointer = nlohmann::json::json_pointer;
    const auto document = parse_shallow_json(read_text_file(report).value_or(""), "pip's report");
    for (const auto& row : document.at("install")) {
      // Before 23.1 pip reports one hash, with its name before it.
      const std::string named = row.value(Pointer("/download_info/archive_info/hash"), "");
      const auto sha256 = named.starts_with("sha256=") ? named.substr(named.find('=') + 1) : "";
      wheels.push_back({row.at(Pointer("/metadata/name")), row.at(Pointer("/metadata/version")),
                        row.at(Pointer("/download_info/url")),
                        row.value(Pointer("/download_info/archive_info/hashes/sha256"), sha256),
                        row.value("requested", false)});
    }
  } catch (const nlohmann::json::exception& error) {
    throw InputError("pip's report is not as expected: {}", error.what());
  }
  if (wheels.empty()) throw InputError("the requirements name no package");
  return wheels;
}

fs::path Pip::download(const ResolvedWheel& wheel) const {
  const auto folder = scratch_.path() / "wheel";
  fs::remove_all(folder);
  const auto checked = wheel.sha256.empty() ? wheel.url : wheel.url + "#sha256=" + wheel.sha256;
  std::ignore = run("Downloading " + wheel.file_name(), {"download", "--no-deps", "--dest", folder.string(), checked});
  return folder / wheel.file_name();
}

std::vector<std::string> Pip::versions_of(const std::string& name) const {
  constexpr std::string_view heading = "Available versions:";
  for (const auto& line : split(run("Listing the releases of " + name, {"index", "versions", name}), "\n")) {
    if (line.starts_with(heading)) return split(line.substr(heading.size()), ",");
  }
  throw InputError("pip listed no release of {}", name);
}

}  // namespace cuda_portable
