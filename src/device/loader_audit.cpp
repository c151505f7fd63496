#include "device/loader_audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "compat/driver_functions.hpp"
#include "compat/libraries.hpp"
#include "device/environment.hpp"
#include "embedded/audit_module.hpp"
#include "os/region.hpp"
#include "support/text.hpp"

namespace cuda_portable {
namespace {

/// Lays out the settings file: the settings, and after them their texts and tables.
class SettingsWriter {
 public:
  audit::Offset add_text(const std::string& text) { return add(text.c_str(), text.size() + 1); }

  template <typename Row>
  audit::Table<Row> add_table(const std::vector<Row>& rows) {
    bytes_.resize((bytes_.size() + alignof(Row) - 1) / alignof(Row) * alignof(Row));
    return {add(rows.data(), rows.size() * sizeof(Row)), static_cast<std::uint32_t>(rows.size())};
  }

  std::string finish(const audit::Settings& settings) {
    std::memcpy(bytes_.data(), &settings, sizeof settings);
    return std::move(bytes_);
  }

 private:
  audit::Offset add(const void* start, std::size_t size) {
    const auto offset = static_cast<audit::Offset>(bytes_.size());
    if (size != 0) bytes_.append(static_cast<const char*>(start), size);
    return offset;
  }

  std::string bytes_ = std::string(sizeof(audit::Settings), '\0');
};

int cuda_number(const Version& cuda) { return cuda.major_number() * 1000 + cuda.minor_number() * 10; }

std::vector<audit::Offset> add_nvidia_libraries(SettingsWriter& writer) {
  std::vector<audit::Offset> patterns;
  for (const auto& pattern : library_facts().driver_libraries) patterns.push_back(writer.add_text(pattern));
  for (const auto& name : library_facts().vendor_libraries) {
    patterns.push_back(writer.add_text(fmt::format("lib{}.so*", name)));
    // As auditwheel renames it.
    patterns.push_back(writer.add_text(fmt::format("lib{}-????????.so*", name)));
  }
  return patterns;
}

std::vector<audit::LackingRow> add_lacking_functions(SettingsWriter& writer, const Version& cuda) {
  std::vector<audit::LackingRow> rows;
  for (const auto& [symbol, function] : dated_functions()) {
    const auto mark = symbol.rfind("_v");
    const auto revision = mark == std::string::npos ? std::nullopt : parse_digits(symbol.substr(mark + 2));
    const auto name = revision ? symbol.substr(0, mark) : symbol;
    // A runtime is content with either form of cuGetProcAddress, but goes by the real driver's version.
    if (function.api == Api::driver && function.cuda > cuda && name != "cuGetProcAddress")
      rows.push_back({writer.add_text(name), revision.value_or(1), cuda_number(function.cuda)});
  }
  return rows;
}

}  // namespace

bool AuditLog::has(audit::EventKind kind) const {
  return std::any_of(events.begin(), events.end(), [&](const AuditEvent& event) { return event.kind == kind; });
}

std::set<std::string> AuditLog::names_of(audit::EventKind kind) const {
  std::set<std::string> names;
  for (const auto& event : events) {
    if (event.kind == kind) names.insert(event.name);
  }
  return names;
}

bool AuditLog::has_unstarted_program() const {
  std::set<int> loading;
  for (const auto& event : events) {
    if (event.kind == audit::EventKind::program) loading.insert(event.process);
    if (event.kind == audit::EventKind::started) loading.erase(event.process);
  }
  return !loading.empty();
}

void LoaderAudit::watch_driver(const Pretence* pretence) {
  watches_driver_ = true;
  pretence_ = pretence;
}

std::string LoaderAudit::pack_settings() const {
  SettingsWriter writer;
  audit::Settings settings;
  settings.watches_driver = watches_driver_;
  settings.chooses_code = chooses_code_;
  settings.left_alone = writer.add_table(add_nvidia_libraries(writer));
  if (pretence_ == nullptr) return writer.finish(settings);

  settings.stands_in = true;
  settings.gpu = pretence_->gpu;
  settings.gpu_name = writer.add_text(pretence_->gpu_name);
  settings.memory = pretence_->memory;
  if (pretence_->newest_look_up) settings.newest_look_up = cuda_number(*pretence_->newest_look_up);
  if (pretence_->driver_cuda) {
    settings.driver_cuda = cuda_number(*pretence_->driver_cuda);
    settings.lacking = writer.add_table(add_lacking_functions(writer, *pretence_->driver_cuda));
  }
  return writer.finish(settings);
}

std::map<std::string, std::string> LoaderAudit::prepare() const {
  const auto module = folder_ / "audit.so";
  write_file_atomically(module, embedded::audit_module);
  write_file_atomically(folder_ / audit::settings_file, pack_settings());
  write_file_atomically(folder_ / audit::events_file, "");
  return {{"LD_AUDIT", before_inherited(module.string(), "LD_AUDIT")},
          // Under an audit module glibc fixes the room for thread-local data before it knows the libraries, and leaves
          // too little for jemalloc, or for what Python opens later.
          {"GLIBC_TUNABLES", before_inherited("glibc.rtld.optional_static_tls=65536", "GLIBC_TUNABLES")},
          {audit::folder_variable, fs::absolute(folder_).string()}};
}

std::vector<AuditEvent> LoaderAudit::read_new_events() {
  const auto file = Region::open((folder_ / audit::events_file).string());
  const auto bytes = file.read_at_most(bytes_read_, file.size());
  std::vector<AuditEvent> events;
  for (std::size_t at = 0; at + sizeof(audit::Event) <= bytes.size();) {
    audit::Event event;
    std::memcpy(&event, bytes.data() + at, sizeof event);
    const auto size = sizeof event + event.name_bytes;
    if (size > bytes.size() - at) break;
    events.push_back({event, bytes.substr(at + sizeof event, event.name_bytes)});
    at += size;
    bytes_read_ += size;
  }
  return events;
}

AuditLog LoaderAudit::read_log() const { return {LoaderAudit(folder_).read_new_events()}; }

void LoaderAudit::start_test() {
  ++test_number_;
  std::fstream file(folder_ / audit::settings_file, std::ios::in | std::ios::out | std::ios::binary);
  file.seekp(offsetof(audit::Settings, test_number));
  file.write(reinterpret_cast<const char*>(&test_number_), sizeof test_number_);
}

}  // namespace cuda_portable
