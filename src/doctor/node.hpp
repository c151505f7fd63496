#pragma once

#include <map>

#include "device/driver.hpp"

namespace cuda_portable {

/// What can be learnt of this machine. Every part may be missing.
struct Node {
  std::string cpu;
  std::optional<Version> kernel_driver;
  std::vector<std::string> installed_gpus;  ///< As the kernel driver lists them, hidden or not
  std::string library_path;                 ///< The libcuda that a program would get, links resolved
  std::optional<Version> library_version;
  std::optional<Version> cuda_version;  ///< The newest that this libcuda supports
  int init_error = 0;
  std::vector<Device> gpus;
  std::string nvcc_path;
  std::optional<Version> toolkit;
  std::vector<std::string> stubs_on_path;
  std::map<std::string, std::string> variables;  ///< Those set that change what the driver does
};

Node examine_node(const std::string& kernel_info_folder);

}  // namespace cuda_portable
