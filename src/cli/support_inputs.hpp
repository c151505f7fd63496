// Reads the input of `supports`: paths, and wheels that pip chose.
#pragma once

#include "cli/shipped_commands.hpp"
#include "shipped/pip.hpp"
#include "shipped/software.hpp"

namespace cuda_portable {

struct SupportInputs {
  SupportInputs(InputOptions input_options, SketchScope wanted);

  void add_paths(const std::vector<std::string>& paths);
  /// As if they were installed together.
  void add_resolved(const Pip& pip, const std::vector<ResolvedWheel>& wheels);

  InputOptions options;
  SketchScope scope;
  Tree tree;
  std::vector<PackageContents> contents;

 private:
  /// `fetch` is called only if the wheel is not remembered.
  void add_wheel(const std::string& key, const std::string& label, const std::function<Region()>& fetch);
};

}  // namespace cuda_portable
