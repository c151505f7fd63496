#include "wrapped_build/scope_mark.hpp"

namespace cuda_portable {
namespace {

/// Make would stop at a header that went with our folder. nvcc writes one file on each line.
void drop_dependency(const fs::path& rules, const std::string& header) {
  std::error_code missing;
  auto text = fs::is_regular_file(rules, missing) ? read_text_file(rules).value_or("") : "";
  if (text.find(header) == std::string::npos) return;
  for (auto at = text.find(header); at != std::string::npos; at = text.find(header)) {
    const auto start = text.rfind('\n', at) + 1;
    text.erase(start, std::min(text.find_first_of("\\\n", at), text.size()) - start);
  }
  write_file_atomically(rules, text);
}

}  // namespace

ProcessResult compile_with_mark(const RealNvcc& nvcc, NvccCall call, const std::string& mark) {
  const auto header = nvcc.folder.filename() / (mark + ".h");
  const auto path = nvcc.folder.parent_path() / header;
  write_file_atomically(path, fmt::format("#ifdef __CUDACC__\n#pragma GCC system_header\n"
                                          "static __device__ __attribute__((used)) char __cuda_portable_{};\n#endif\n",
                                          mark));
  std::string flag = "--pre-include=";
  for (const char letter : path.string()) flag += letter == ',' ? "\\," : std::string(1, letter);
  call.add(flag);
  const auto result = nvcc.run(call);
  drop_dependency(call.value_of({"-MF", "--dependency-output"}), header.string());
  for (const auto& source : call.cuda_sources())
    drop_dependency(fs::path(call.output_of(source)).replace_extension(".d"), header.string());
  return result;
}

}  // namespace cuda_portable
