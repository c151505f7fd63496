#pragma once

#include <list>

#include "assess/file_assessment.hpp"

namespace cuda_portable {

/// A file, and then the libraries that this machine loads with it.
using Program = std::list<DeviceCode>;

Program read_program(const std::string& path);
/// What is amiss with any part of it, and a note for each GPU that it runs on.
std::vector<Finding> check_program(const Program& program, const std::vector<Gpu>& gpus, Policy policy);

}  // namespace cuda_portable
