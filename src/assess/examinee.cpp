#include "assess/examinee.hpp"

#include <fmt/format.h>

#include "inputs/file_kinds.hpp"
#include "support/paths.hpp"

namespace cuda_portable {

std::string Examinee::name() const { return program.empty() ? last_name(code.binary().path) : program; }

Reader Examinee::reader() const {
  const auto& binary = code.binary();
  const bool is_given = code.is_vendor_library() || binary.is_packaged || is_in_site_packages(binary.path);
  return is_given ? Reader::consumer : Reader::builder;
}

Source Examinee::source_of(const Container& container) const {
  if (trace) return trace(container);
  const auto& object = code.object_of(container);
  auto label = code.binary().label(object);
  if (object.containers.size() > 1)
    label = fmt::format("Fatbin {} of {}", &container - object.containers.data() + 1, label);
  return {std::move(label), reader()};
}

}  // namespace cuda_portable
