// Which libraries are NVIDIA's. Nothing else decides this, in either half.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace cuda_portable {

/// data/libraries.json
struct LibraryFacts {
  std::set<std::string, std::less<>> vendor_libraries;
  std::vector<std::string> static_endings;
  std::set<std::string, std::less<>> only_static;
  std::set<std::string, std::less<>> support_libraries;  ///< The toolkit's libraries that hold no kernels
  std::map<std::string, std::vector<std::string>> opened_at_run_time;
  std::string device_runtime;
  std::size_t device_runtime_images = 0;  ///< It is built for every architecture of its toolkit
  std::string device_runtime_symbol;
  // The rest are shell patterns.
  std::vector<std::string> driver_libraries;
  std::vector<std::string> placeholder_kernels;   ///< What a header leaves in every file that includes it
  std::vector<std::string> incidental_variables;  ///< Likewise, and what compilers add
  std::vector<std::string> probe_kernels;         ///< Kernels that do nothing, and tell a library which GPU it has
  std::vector<std::string> cublas_signs;          ///< Symbols that only cuBLAS has
  std::vector<std::string> cublas_kernels;        ///< Among them all that it builds for some GPUs only
};

const LibraryFacts& library_facts();

/// "cublas" of libcublas.so.13, cublas64_13.dll, -lcublas and auditwheel's libcublas-1a2b3c4d.so.13.
std::string library_name(std::string_view file_or_link_item);
bool is_vendor_library(std::string_view file_or_link_item);
/// Whether linking this puts NVIDIA's kernels into the binary. The device runtime, known by its symbols, does not
/// count.
bool is_static_vendor_library(std::string_view file_or_link_item);
/// With kernels or without.
bool is_toolkit_library(std::string_view file);
/// The files beside it that hold its kernels: "libcudnn_ops.so.9" for "libcudnn.so.9".
std::vector<std::string> libraries_opened_by(const std::string& soname);

/// A kernel that a header leaves in every file which includes it, and that is meant to do nothing.
bool is_placeholder_kernel(const std::string& symbol);

inline constexpr const char* driver_soname = "libcuda.so.1";
/// Comes with the driver, so it is absent where binaries are only built or checked.
bool is_driver_library(const std::string& soname);

}  // namespace cuda_portable
