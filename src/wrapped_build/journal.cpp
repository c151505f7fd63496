#include "wrapped_build/journal.hpp"

#include <chrono>

#include "os/platform.hpp"
#include "planning/spelling.hpp"
#include "support/sha256.hpp"
#include "wrapped_build/find_nvcc.hpp"

namespace cuda_portable {

namespace {

Images images_in_note(const nlohmann::json& texts) {
  Images images;
  for (const auto& text : texts) images.insert(ImageName::parse(text.get<std::string>()).value_or(ImageName()));
  return images;
}

}  // namespace

void to_json(nlohmann::json& note, const SourceScope& scope) {
  note = nlohmann::json::array(
      {scope.pattern, image_texts({scope.architectures.begin(), scope.architectures.end()}), scope.minimum});
}
void from_json(const nlohmann::json& note, SourceScope& scope) {
  const auto cubins = images_in_note(note.at(1));
  scope = {note.at(0).get<std::string>(), {cubins.begin(), cubins.end()}, note.at(2).get<int>()};
}
void to_json(nlohmann::json& note, const Code& code) { note = std::string(code->name); }
void from_json(const nlohmann::json& note, Code& code) { code = Code::named(note.get<std::string>()); }

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, code, severity, headline, details, fixes, gpu, file, gpu_words)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlanRequest, gpus, driver, ptx)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildSettings, request, only_verifies, sources, project_folder)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallNote, nvcc, sources, replaced, remark, is_planned)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Leftover, path, is_lone_code, digests)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LinkNote, name, has_kernels, digests, findings)

namespace {

/// CBOR, since file names need not be UTF-8.
void write_note(const fs::path& file, const nlohmann::json& note) {
  std::string bytes;
  nlohmann::json::to_cbor(note, bytes);
  fs::create_directories(file.parent_path());
  // Written outside its folder, where a reader would list it.
  const auto partial = file.parent_path().parent_path() / fmt::format("note-{}", own_process_id());
  write_file_atomically(partial, bytes);
  fs::rename(partial, file);
}

std::optional<nlohmann::json> read_note(const fs::path& file) {
  const auto bytes = read_text_file(file);
  if (!bytes) return std::nullopt;
  return std::make_optional(nlohmann::json::from_cbor(*bytes));
}

nlohmann::json require_note(const fs::path& file) {
  auto note = read_note(file);
  if (!note) throw InputError("{} was removed while the build ran", file.string());
  return *std::move(note);
}

/// Such names sort by their age.
std::string fresh_note_name() {
  return fmt::format("{:020}-{}", std::chrono::steady_clock::now().time_since_epoch().count(), own_process_id());
}

template <typename Note>
std::vector<Note> notes_as(const std::vector<nlohmann::json>& notes) {
  std::vector<Note> all;
  for (const auto& note : notes) all.push_back(note.get<Note>());
  return all;
}

}  // namespace

Journal::Journal(fs::path folder)
    : folder_(std::move(folder)), settings_(require_note(folder_ / "build/settings").get<BuildSettings>()) {}

Journal Journal::begin(const fs::path& folder, const BuildSettings& settings) {
  write_note(folder / "build/settings", settings);
  return Journal(folder);
}

fs::path Journal::make_folder() const {
  auto folder = folder_ / fresh_note_name();
  fs::create_directory(folder);
  return folder;
}

CudaCompiler Journal::compiler(const std::string& nvcc) const {
  const auto file = folder_ / "compilers" / sha256(fs::weakly_canonical(nvcc).string());
  if (const auto note = read_note(file))
    return {Version::parse(note->at("toolkit").get<std::string>()).value_or(Version()),
            images_in_note(note->at("cubins"))};
  auto asked = ask_nvcc(nvcc, make_folder());
  write_note(file, {{"toolkit", asked.toolkit.text()}, {"cubins", image_texts(asked.cubins)}});
  return asked;
}

void Journal::set_plan(const BuildPlan& plan) const {
  auto rows = nlohmann::json::array();
  for (const auto& gpu : plan.gpus) {
    rows.push_back({{"name", gpu.name},
                    {"sm", gpu.sm},
                    {"class", gpu.gpu_class},
                    {"host", gpu.host_cpu},
                    {"driver", gpu.driver ? gpu.driver->text() : ""},
                    {"image", pick_image(plan.images, gpu.sm).value_or(cubin_for(gpu.sm)).text()}});
  }
  write_note(folder_ / "build/gpus", rows);
}

nlohmann::json Journal::planned_gpus() const { return require_note(folder_ / "build/gpus"); }

void Journal::add(const std::string& key, const Compiled& compiled) const {
  write_note(folder_ / "compiled" / key, nlohmann::json::array({compiled.label, image_texts(compiled.images),
                                                                compiled.is_scoped, compiled.minimum}));
}

std::optional<Compiled> Journal::compiled(const std::string& key) const {
  const auto note = read_note(folder_ / "compiled" / key);
  if (!note) return std::nullopt;
  return Compiled{note->at(0).get<std::string>(), images_in_note(note->at(1)), note->at(2).get<bool>(),
                  note->at(3).get<int>()};
}

void Journal::add(const CallNote& call) const { append_note("calls", call); }
void Journal::add(const Leftover& file) const { append_note("leftovers", file); }
void Journal::add(const LinkNote& link) const { append_note("links", link); }
void Journal::add(const std::vector<Finding>& findings) const {
  for (const auto& finding : findings) append_note("findings", finding);
}
void Journal::add_refusal(const std::string& reason) const { append_note("refusals", reason); }

std::vector<CallNote> Journal::calls() const { return notes_as<CallNote>(notes("calls")); }
std::vector<Leftover> Journal::leftovers() const { return notes_as<Leftover>(notes("leftovers")); }
std::vector<LinkNote> Journal::links() const { return notes_as<LinkNote>(notes("links")); }
std::vector<Finding> Journal::findings() const { return notes_as<Finding>(notes("findings")); }
std::vector<std::string> Journal::refusals() const { return notes_as<std::string>(notes("refusals")); }

void Journal::append_note(const char* kind, const nlohmann::json& note) const {
  write_note(folder_ / kind / fresh_note_name(), note);
}

std::vector<nlohmann::json> Journal::notes(const char* kind) const {
  std::error_code none_yet;
  std::set<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder_ / kind, none_yet)) files.insert(entry.path());
  std::vector<nlohmann::json> all;
  for (const auto& file : files) all.push_back(require_note(file));
  return all;
}

}  // namespace cuda_portable
