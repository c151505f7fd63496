#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/version.hpp"

namespace cuda_portable {

enum class Answer { no, unknown, yes };

struct Architecture {
  int sm = 0;
  std::string family;
  std::string example;  ///< The product that stands for it, where that is not the first in the table
  bool is_tegra = false;
  std::optional<Version> first_driver;
  bool is_first_driver_confirmed = true;
  std::optional<Version> last_driver;
  std::optional<Version> last_cuda;  ///< For a Jetson, that of its last JetPack
  bool is_last_cuda_confirmed = true;
  int same_as = 0;  ///< The chip's number in other toolkits
};

struct CubinException {
  int cubin_sm = 0;
  int gpu_sm = 0;
  Answer runs = Answer::no;
  std::optional<Version> from_cuda;  ///< It runs only on drivers of this CUDA version or newer
};

struct Product {
  std::string name;
  int sm = 0;
  std::string gpu_class;
  std::string host_cpu;  ///< Empty unless the product fixes its host
};

struct CloudFamily {
  std::string provider;
  std::string family;
  std::string pattern;
  std::string gpu;  ///< Empty for an ambiguous name, which has `choices`
  std::string choices;
  std::string host_cpu;
  bool is_confirmed = true;
};

/// The cuda-compat packages that a driver branch takes.
struct CompatBase {
  std::optional<Version> lowest_build;
  std::optional<Version> first;
  std::optional<Version> last;
  bool are_later_ones_refused = false;
};

/// The first driver that has something, on each platform.
struct DriverPair {
  Version on_linux;
  Version on_windows;

  [[nodiscard]] const Version& on(bool windows) const { return windows ? on_windows : on_linux; }
};

struct Toolkit {
  Version version;
  Version ptx;
  DriverPair driver;
};

/// The tables of data/, which are compiled into the tool.
struct Facts {
  std::vector<Architecture> architectures;
  std::vector<CubinException> cubin_exceptions;
  std::vector<Toolkit> toolkits;  ///< Oldest first
  std::map<int, DriverPair> major_floors;
  std::map<std::string, Version> feature_cuda;
  std::map<int, Version> jetson_branch_cuda;
  std::map<int, CompatBase> compat_bases;
  int highest_known_driver = 0;
  std::vector<std::string> vendor_libraries;
  std::vector<std::string> probe_kernels;  ///< Patterns of kernels that do nothing, and tell a library which GPU it has
  std::vector<std::string> cublas_signs;   ///< Patterns of symbols that only cuBLAS has
  std::vector<std::string>
      cublas_kernels;  ///< Patterns of its kernels, among them all that it builds for some GPUs only

  [[nodiscard]] const Architecture* architecture(int sm) const;
  [[nodiscard]] const Toolkit* toolkit(const Version& version) const;
};

/// Apart from the rest, since only a look-up by name pays for parsing it.
struct ProductFacts {
  std::vector<Product> products;
  std::map<std::string, std::vector<std::string>> ambiguous;
  std::vector<CloudFamily> clouds;
  std::string vendor_prefix_pattern;
  std::string model_details_pattern;
};

const Facts& facts();
const ProductFacts& product_facts();

/// Whether a file name or soname is one of NVIDIA's libraries: libcublas.so.13, libcudnn_ops.so.9.
bool is_vendor_library(std::string_view file_name);

}  // namespace cuda_portable
