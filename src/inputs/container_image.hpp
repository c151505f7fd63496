// Container images, as `docker save` and OCI layouts hold them.
#pragma once

#include <vector>

#include "inputs/package.hpp"
#include "os/files.hpp"

namespace cuda_portable {

struct Layer {
  Region bytes;
  std::string name;
  std::string sha256{};  ///< Empty where the image states none
};

struct ContainerImage {
  std::string name;  ///< Its tag or platform, if it has one
  std::string cpu{};
  bool is_absent = false;                  ///< An index lists this platform, but it was not pulled
  std::vector<std::string> environment{};  ///< NAME=VALUE
  std::vector<Layer> layers{};             ///< The lowest first
};

/// None if the archive, or the folder, is no image.
std::vector<ContainerImage> find_images_in_archive(const Region& archive);
std::vector<ContainerImage> find_images_in_folder(const fs::path& folder);

/// Visits the files that a container would see, by their absolute paths inside it. Throws if a layer does not
/// match its checksum.
void read_image(const ContainerImage& image, UnpackBudget& budget, const PackageVisitor& visitor);

}  // namespace cuda_portable
