#include "stand_in/surroundings.hpp"

#include <fmt/format.h>

#include <fstream>

#include "device/environment.hpp"
#include "embedded/python_pytest.hpp"
#include "embedded/python_sitecustomize.hpp"
#include "embedded/python_tool.hpp"
#include "support/text.hpp"

namespace cuda_portable {

fs::path cache_for_pair(int pretended_sm, int real_sm, const fs::path& fallback) {
  const auto name = fmt::format("as-{}-on-{}", pretended_sm, real_sm);
  const auto cache = user_cache_folder();
  if (!cache) return fallback / name;
  std::error_code failed;
  fs::create_directories(*cache / name, failed);
  return (std::ofstream(*cache / name / "last-used").is_open() ? *cache : fallback) / name;
}

std::map<std::string, std::string> compiler_variables(const fs::path& cache) {
  std::map<std::string, std::string> variables{
      {"XLA_FLAGS", before_inherited("--xla_gpu_generate_line_info=true", "XLA_FLAGS", ' ')},
      {"TRITON_DISABLE_LINE_INFO", "0"},
      {"CUDA_CACHE_DISABLE", "0"},
      {"CUDA_CACHE_MAXSIZE", "4294967295"}};
  for (const char* name :
       {"CUDA_CACHE_PATH", "TRITON_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR", "PYTORCH_KERNEL_CACHE_PATH",
        "TORCH_EXTENSIONS_DIR", "CUPY_CACHE_DIR", "NUMBA_CACHE_DIR", "JAX_COMPILATION_CACHE_DIR", "WARP_CACHE_PATH"}) {
    const auto folder = cache / to_lower(name);
    // PyTorch does not make its own.
    fs::create_directories(folder);
    variables[name] = folder.string();
  }
  return variables;
}

std::map<std::string, std::string> prepare_python(const fs::path& folder, int pretended_sm, int real_sm) {
  const auto metadata = folder / "_cuda_portable_run-1.dist-info";
  fs::create_directories(metadata);
  write_file_atomically(folder / "sitecustomize.py", embedded::python_sitecustomize);
  write_file_atomically(folder / "_cuda_portable_tool.py", embedded::python_tool);
  write_file_atomically(folder / "_cuda_portable_pytest.py", embedded::python_pytest);
  write_file_atomically(metadata / "METADATA", "Metadata-Version: 2.1\nName: _cuda_portable_run\nVersion: 1\n");
  // The wheel's entry point has the same name, and pytest loads only the first.
  write_file_atomically(metadata / "entry_points.txt", "[pytest11]\ncuda_portable = _cuda_portable_pytest\n");
  // PyTorch's memory-efficient attention has one family of kernels before 8.0 and another after, and each is hollow in
  // the other's cubins.
  const bool steers = (pretended_sm < 80) != (real_sm < 80);
  return {{"PYTHONPATH", before_inherited(fs::absolute(folder).string(), "PYTHONPATH")},
          {"CUDA_PORTABLE_STEER_ATTENTION", steers ? "1" : ""}};
}

}  // namespace cuda_portable
