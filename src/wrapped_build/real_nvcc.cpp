#include "wrapped_build/real_nvcc.hpp"

#include "os/foreground.hpp"
#include "wrapped_build/protocol.hpp"

namespace cuda_portable {
namespace {

ProcessRequest nvcc_request(const RealNvcc& nvcc) {
  ProcessRequest request;
  request.command = {nvcc.program};
  request.environment = {{wrapping::compiler.variable, nvcc.folder.filename().string()}};
  return request;
}

/// Each argument goes back to the kind of place that it came from, so that nvcc reads its quotes as before.
ProcessRequest nvcc_request(const RealNvcc& nvcc, const NvccCall& call) {
  auto request = nvcc_request(nvcc);
  auto& prepended = request.environment["NVCC_PREPEND_FLAGS"];
  auto& appended = request.environment["NVCC_APPEND_FLAGS"];
  std::string for_file;
  const auto end_file = [&] {
    if (for_file.empty()) return;
    const auto file = nvcc.folder / fmt::format("options-{}", request.command.size());
    write_file_atomically(file, std::exchange(for_file, "") + "\n");
    request.command.insert(request.command.end(), {"--options-file", file.string()});
  };
  for (const auto& argument : call.arguments) {
    if (argument.place == ArgumentPlace::command_line) {
      end_file();
      request.command.insert(request.command.end(), argument.words.begin(), argument.words.end());
      continue;
    }
    auto& text = argument.place == ArgumentPlace::options_file ? for_file
                 : argument.place == ArgumentPlace::prepended  ? prepended
                                                               : appended;
    for (const auto& word : argument.words) text += (text.empty() ? "" : " ") + word;
  }
  end_file();
  return request;
}

}  // namespace

ProcessResult RealNvcc::run_as_given(const std::vector<std::string>& words) const {
  auto request = nvcc_request(*this);
  request.command.insert(request.command.end(), words.begin(), words.end());
  return run_in_foreground(request);
}

ProcessResult RealNvcc::run(const NvccCall& call) const { return run_in_foreground(nvcc_request(*this, call)); }

bool RealNvcc::compiles(const NvccCall& call, const std::string& source, const ImageName& cubin) const {
  auto trial = call.only_for(source);
  const bool is_separable = trial.has({"-dc", "--device-c"});
  trial.remove({"-c",
                "--compile",
                "-dc",
                "--device-c",
                "-dw",
                "--device-w",
                "-fatbin",
                "--fatbin",
                "-lib",
                "--lib",
                "-run",
                "--run",
                "-link",
                "--link",
                "-dlink",
                "--device-link",
                "-dlto",
                "--dlink-time-opt",
                "-o",
                "--output-file",
                "-odir",
                "--output-directory",
                "-keep",
                "--keep",
                "-MF",
                "--dependency-output",
                "-MD",
                "-MMD",
                "--generate-dependencies-with-compile",
                "--generate-nonsystem-dependencies-with-compile"});
  std::erase_if(trial.arguments, [](const NvccArgument& each) { return each.names_architectures(); });
  trial.set_images({cubin});
  if (is_separable) trial.add("-rdc=true");
  trial.add("-cubin");
  trial.add("--output-file=" + (folder / "trial.cubin").string());
  auto request = nvcc_request(*this, trial);
  request.output_file = (folder / "trial.log").string();
  const auto result = run_in_foreground(request);
  if (result.signal != 0) end_by(result.signal);
  return result.succeeded();
}

}  // namespace cuda_portable
