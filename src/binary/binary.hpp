#pragma once

#include <string>
#include <vector>

#include "binary/elf.hpp"
#include "binary/fatbin.hpp"

namespace cuda_portable {

/// A whole file, or one member of an archive.
struct Object {
  std::string member;  ///< Empty outside an archive
  std::string cpu;     ///< Empty for a raw fatbin
  std::vector<Container> containers;
};

struct Binary {
  std::string path;
  std::string format;  ///< "elf", "archive" or "fatbin"
  std::vector<Object> objects;
  DynamicInfo dynamic;

  [[nodiscard]] std::vector<const Container*> containers() const;
  [[nodiscard]] std::uint64_t device_code_bytes() const;
  /// "libsolver.a(reduce.cu.o)"
  [[nodiscard]] std::string label(const Object& object) const;
};

/// Reads headers only. Errors start with the path.
Binary read_binary(const std::string& path);
Binary read_binary(const Region& region, const std::string& path);

}  // namespace cuda_portable
