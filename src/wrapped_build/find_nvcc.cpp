#include "wrapped_build/find_nvcc.hpp"

#include "os/process.hpp"
#include "wrapped_build/protocol.hpp"

namespace cuda_portable {

std::optional<std::string> find_nvcc() {
  std::vector<std::string> candidates;
  if (const auto named = environment_value("CUDACXX").value_or(""); !named.empty()) candidates.push_back(named);
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const auto home = environment_value(variable).value_or(""); !home.empty())
      candidates.push_back(home + "/bin/nvcc");
  }
  candidates.insert(candidates.end(), {"nvcc", "/usr/local/cuda/bin/nvcc"});
  for (const auto& candidate : candidates) {
    if (auto found = find_program(candidate)) return found;
  }
  return std::nullopt;
}

CudaCompiler ask_nvcc(const std::string& nvcc, const fs::path& folder) {
  const auto answer_to = [&](const char* option) {
    ProcessRequest request;
    request.command = {nvcc, option};
    // A stale architecture in these would stop it from answering.
    request.environment = {{"NVCC_PREPEND_FLAGS", ""}, {"NVCC_APPEND_FLAGS", ""}, {wrapping::compiler.variable, "1"}};
    request.output_file = (folder / "answer").string();
    run_process(request);
    return read_text_file(request.output_file).value_or("");
  };
  const auto compiler = find_program(nvcc) ? CudaCompiler::of_answers(answer_to("--version"),
                                                                      answer_to("--list-gpu-code"), answer_to("--help"))
                                           : std::nullopt;
  if (!compiler) throw InputError("a plan depends on the toolkit, but '{}' is no nvcc", nvcc);
  if (compiler->cubins.empty())
    throw PlanRefusal("{} did not list its architectures. CUDA 11.1 or newer is needed", nvcc);
  return *compiler;
}

}  // namespace cuda_portable
