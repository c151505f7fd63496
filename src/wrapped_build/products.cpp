#include "wrapped_build/products.hpp"

#include "compat/libraries.hpp"
#include "planned/plan_check.hpp"
#include "planning/spelling.hpp"
#include "support/text.hpp"
#include "wrapped_build/protocol.hpp"
#include "wrapped_build/surroundings.hpp"

namespace cuda_portable {
namespace {

nlohmann::json plan_document(const Journal& journal, const std::string& target) {
  return {{"schema", 1},
          {"target", target},
          {"binary", ""},
          {"gpus", journal.planned_gpus()},
          {"is_wrapped", true},
          {"is_planned", !journal.settings().only_verifies && !is_planned_by_cmake()},
          {"may_lack_kernels", true},
          {"parts", nlohmann::json::array()},
          {"origins", nlohmann::json::object()}};
}

Plan plan_through_file(const Journal& journal, const nlohmann::json& document) {
  const auto file = journal.make_folder() / "plan.json";
  write_file_atomically(file, document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
  return read_plan(file.string());
}

/// An nvcc that compiles and links in one call names its objects tmpxft_<numbers>_<source>.o, and has not ended yet.
std::optional<Compiled> compiled_by_running_nvcc(const Journal& journal, const std::string& object) {
  const auto name = own_name(object);
  const auto call = environment_value(wrapping::compiler.variable);
  auto compiled = call && name.starts_with("tmpxft_") ? journal.compiled(*call) : std::nullopt;
  if (compiled) compiled->label = name.substr(name.find('_', name.find('-')) + 1);
  return compiled;
}

void add_input_to_plan(nlohmann::json& document, const Journal& journal, const std::string& input) {
  if (is_static_vendor_library(own_name(input))) document["link_items"].push_back(own_name(input));
  if (is_static_vendor_library(own_name(input)) || own_name(input).find(".so") != std::string::npos ||
      (!may_hold_containers(input) && !input.ends_with(".fatbin")))
    return;
  const auto binary = read_binary(input);
  for (const auto& object : binary.objects) {
    for (const auto& container : object.containers) {
      const auto digest = container.digest();
      auto compiled = journal.compiled(digest);
      if (!compiled) compiled = compiled_by_running_nvcc(journal, input);
      const auto own = compiled.value_or(Compiled{binary.label(object)});
      const bool is_loose = object.member.empty();
      document["origins"][digest] = {{"part", document["parts"].size()}, {"label", own.label}};
      document["parts"].push_back(
          {{"name", compiled ? own.label : own_name(input)},
           {"owner", !compiled       ? "imported"
                     : own.is_scoped ? "scoped"
                                     : "target"},
           {"files", is_loose ? std::vector{fs::absolute(input).string()} : std::vector<std::string>()},
           {"images", image_texts(own.images)},
           {"minimum", own.minimum}});
    }
  }
}

}  // namespace

LinkNote check_product(const Journal& journal, const std::string& binary, const std::vector<std::string>& inputs,
                       bool is_program) {
  LinkNote note{own_name(binary)};
  auto document = plan_document(journal, note.name);
  document["requires_general_code"] = is_program;
  for (const auto& input : inputs) add_input_to_plan(document, journal, input);
  for (const auto& origin : document["origins"].items()) note.digests.push_back(origin.key());
  auto plan = plan_through_file(journal, document);
  // JSON cannot hold every file name.
  plan.binary = fs::absolute(binary).string();
  try {
    const Subject subject(std::move(plan));
    note.has_kernels = subject.has_kernels();
    note.findings = check_against_plan(subject);
  } catch (const InputError&) {
    // A build may also link for targets that have nothing to do with CUDA.
    if (!note.digests.empty()) throw;
  }
  // Libraries are often not yet where the program will look for them.
  std::erase_if(note.findings, [](const Finding& each) { return each.severity == Severity::note; });
  return note;
}

std::vector<Finding> check_lone_code(const Journal& journal, const std::vector<std::string>& files) {
  if (files.empty()) return {};
  std::vector<std::string> names;
  for (const auto& file : files) add_once(names, own_name(file));
  auto plan = plan_through_file(journal, plan_document(journal, list_in_words(names, 3)));
  plan.files = files;
  return check_against_plan(Subject(std::move(plan)), Severity::warning);
}

}  // namespace cuda_portable
