#include "device/loader_audit.hpp"

#include <fmt/format.h>

#include "embedded/audit_module.hpp"
#include "support/text.hpp"

namespace cuda_portable {

LoaderAudit::LoaderAudit(fs::path folder) : folder_(std::move(folder)) {
  write_file_atomically(folder_ / "audit.so", embedded::audit_module);
  write_file_atomically(folder_ / "audit.log", "");
}

void LoaderAudit::redirect(const std::string& library, const std::string& copy) {
  redirects_ += fmt::format("{}\n{}\n", library, copy);
}

std::map<std::string, std::string> LoaderAudit::environment() const {
  const auto inherited = environment_value("LD_AUDIT").value_or("");
  return {{"LD_AUDIT", (folder_ / "audit.so").string() + (inherited.empty() ? "" : ":" + inherited)},
          {"CUDA_PORTABLE_AUDIT_LOG", (folder_ / "audit.log").string()},
          {"CUDA_PORTABLE_AUDIT_REDIRECTS", redirects_}};
}

std::set<std::string> LoaderAudit::logged(char kind) const {
  std::set<std::string> paths;
  for (const auto& line : split(read_text_file(folder_ / "audit.log").value_or(""), "\n")) {
    if (line[0] == kind) paths.insert(line.substr(1));
  }
  return paths;
}

std::set<std::string> LoaderAudit::loaded_libraries() const { return logged('L'); }

bool LoaderAudit::used_a_copy() const { return !logged('R').empty(); }

}  // namespace cuda_portable
