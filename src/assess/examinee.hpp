// A file under assessment, with what its caller knows of it.
#pragma once

#include "findings/reasons.hpp"
#include "predict/prediction.hpp"

namespace cuda_portable {

/// Where a container came from.
struct Source {
  std::string label;  ///< "libsolver.a(reduce.cu.o)"
  Reader reader = Reader::builder;
  std::string file{};       ///< Where that is not the examinee's own
  std::string fix{};        ///< How to give it another image, where a plan knows better than the file
  bool is_foreign = false;  ///< Somebody else's, so that the reader answers only for its loading
  bool is_scoped = false;
  bool is_exempt = false;  ///< From all checks of its contents
  const std::set<ImageName>* planned_images = nullptr;
};

struct Examinee {
  const DeviceCode& code;
  /// The program that needs it to run. Empty for a file by itself, of which a finding may say that only part fails.
  std::string program{};
  bool is_optional = false;  ///< The program may never load it
  std::function<Premises(const Machine&)> premises{};
  std::function<Source(const Container&)> trace{};
  std::function<bool(const std::string& name)> ignores = [](const std::string&) { return false; };
  /// The end of a fix that tells how to exempt what a pattern matches.
  std::function<std::string(std::string_view pattern)> way_to_accept{};
  std::set<ImageName> tolerated_images{};  ///< Beside the planned ones
  std::optional<Machine> machine{};        ///< A real one, in place of what its GPU's name says

  [[nodiscard]] std::string name() const;
  /// Whoever holds NVIDIA's library, a package's member or an installed package cannot compile it again.
  [[nodiscard]] Reader reader() const;
  [[nodiscard]] Source source_of(const Container& container) const;
};

}  // namespace cuda_portable
