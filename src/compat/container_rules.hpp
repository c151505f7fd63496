// The conditions under which NVIDIA's container toolkit starts a container.
#pragma once

#include "compat/cause.hpp"
#include "compat/gpu.hpp"

namespace cuda_portable {

/// The settings among an image's variables, each NAME=VALUE, that the toolkit enforces.
std::vector<std::string> find_container_requirements(const std::vector<std::string>& environment);

struct UnmetRequirement {
  Answer answer;
  std::string text;
};

/// What concerns the driver is not judged where none is named.
std::optional<UnmetRequirement> find_unmet_requirement(const std::vector<std::string>& requirements, const Gpu& gpu);
/// Nothing where they ask nothing of the driver.
std::optional<Version> oldest_admitted_driver(const std::vector<std::string>& requirements, Gpu gpu);
/// The newest CUDA version that a driver provides.
std::optional<Version> cuda_of_driver(const Version& driver);

}  // namespace cuda_portable
