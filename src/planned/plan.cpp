#include "planned/plan.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "compat/libraries.hpp"
#include "os/files.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

namespace cuda_portable {
namespace {

using nlohmann::json;

constexpr int plan_schema = 1;

json read_plan_json(const std::string& path) {
  const auto text = read_text_file(path);
  if (!text) throw InputError("{}: cannot open the plan; configure the project again", path);
  auto document = parse_shallow_json(*text, path);
  if (!document.is_object() || !document.contains("schema")) throw InputError("{}: not a CudaPortable plan", path);
  if (document.at("schema") != plan_schema) {
    throw InputError("{}: a plan of schema {}; this tool reads schema {}", path, document.at("schema").dump(),
                     plan_schema);
  }
  return document;
}

ImageName planned_image(const json& name) {
  const auto image = ImageName::parse(name.get<std::string>());
  if (!image) throw InputError("{} is not the name of an image", name.dump());
  return *image;
}

std::set<ImageName> planned_images(const json& holder, const char* key) {
  std::set<ImageName> images;
  for (const auto& name : holder.value(key, json::array())) images.insert(planned_image(name));
  return images;
}

PlannedGpu planned_gpu(const json& row) {
  PlannedGpu planned{{}, !row.contains("image") || planned_image(row.at("image")).kind == ImageKind::cubin};
  row.at("name").get_to(planned.gpu.name);
  row.at("sm").get_to(planned.gpu.sm);
  planned.gpu.gpu_class = row.value("class", "");
  planned.gpu.host_cpu = row.value("host", "");
  if (const auto driver = row.value("driver", ""); !driver.empty()) planned.gpu.driver = parse_driver(driver);
  planned.gpu.forward_compat = Version::parse(row.value("forward_compat", ""));
  return planned;
}

/// An expression that does not hold in this configuration leaves an empty entry.
std::vector<std::string> paths_in(const json& list, const fs::path& folder) {
  std::vector<std::string> paths;
  for (const auto& file : list.get<std::vector<std::string>>()) {
    if (!file.empty()) paths.push_back((folder / file).string());
  }
  return paths;
}

PlanPart plan_part(const json& row, const fs::path& folder, const std::string& fleet) {
  static const std::map<std::string, Owner> owners{
      {"target", Owner::target}, {"scoped", Owner::scoped}, {"library", Owner::library}, {"imported", Owner::imported}};
  PlanPart part;
  row.at("name").get_to(part.name);
  part.owner = owners.at(row.at("owner").get<std::string>());
  part.is_shared = row.value("shared", false);
  part.files = paths_in(row.at("files"), folder);
  part.images = planned_images(row, "images");
  part.scoped_images = planned_images(row, "scoped_images");
  part.ignore = row.value("ignore", std::vector<std::string>());
  part.minimum = row.value("minimum", 0);
  part.is_checked_alike = !fleet.empty() && row.value("checked_for", "") == fleet;
  return part;
}

/// NVIDIA's static libraries are large, and are not read: code that nothing else accounts for is taken to be theirs.
void find_vendor_code(const json& document, Plan& plan) {
  const auto items = document.value("link_items", std::vector<std::string>());
  plan.links_vendor_code =
      document.value("links_vendor_code", false) || std::any_of(items.begin(), items.end(), is_static_vendor_library);
  for (auto& part : plan.parts) {
    if (part.owner != Owner::imported || part.is_shared) continue;
    if (std::erase_if(part.files, is_static_vendor_library) > 0) plan.links_vendor_code = true;
  }
}

Plan plan_from_json(const json& document, const fs::path& folder) {
  Plan plan;
  document.at("target").get_to(plan.target);
  if (const auto binary = document.at("binary").get<std::string>(); !binary.empty())
    plan.binary = (folder / binary).string();
  plan.files = paths_in(document.value("files", json::array()), folder);
  plan.system = {document.value("cross_compiling", false), document.value("sysroot", "")};
  for (const auto& row : document.at("gpus")) plan.gpus.push_back(planned_gpu(row));
  plan.images = planned_images(document, "images");
  plan.tolerated_images = planned_images(document, "tolerated_images");
  for (const auto& row : document.at("parts"))
    plan.parts.push_back(plan_part(row, folder, document.value("fleet", "")));
  if (document.contains("origins")) {
    plan.origins.emplace();
    for (const auto& [digest, row] : document.at("origins").items()) {
      const auto part = row.at("part").get<std::size_t>();
      if (part >= plan.parts.size()) throw InputError("an origin names part {}, which does not exist", part);
      (*plan.origins)[digest] = {part, row.at("label").get<std::string>()};
    }
  }
  plan.ignore = document.value("ignore", std::vector<std::string>());
  if (document.contains("max_size")) plan.max_size = document.at("max_size").get<std::uint64_t>();
  plan.is_planned = document.value("is_planned", true);
  plan.is_adopted = document.value("is_adopted", false);
  plan.is_wrapped = document.value("is_wrapped", false);
  plan.requires_general_code = document.value("requires_general_code", false);
  find_vendor_code(document, plan);
  plan.may_lack_kernels = document.value("may_lack_kernels", false);
  plan.require_jit = document.value("require_jit", false);
  plan.warn_only = document.value("warn_only", false);
  plan.hollow_is_error = document.value("hollow_is_error", false);
  plan.ptxas = document.value("ptxas", "");
  return plan;
}

}  // namespace

void Plan::rely_on_library_checks() {
  if (!may_lack_kernels) return;
  for (auto& part : parts) {
    part.is_settled = part.is_checked_alike;
    ignore.insert(ignore.end(), part.ignore.begin(), part.ignore.end());
  }
}

std::vector<Gpu> Plan::declared_gpus() const {
  std::vector<Gpu> declared;
  for (const auto& planned : gpus) declared.push_back(planned.gpu);
  return declared;
}

bool Plan::promises_cubin(int sm) const {
  return std::any_of(gpus.begin(), gpus.end(),
                     [&](const PlannedGpu& planned) { return planned.gpu.sm == sm && planned.expects_cubin; }) &&
         is_planned;
}

std::string Plan::way_to_accept(std::string_view pattern) const {
  if (is_wrapped) return "scope its file under [tool.cuda-portable.sources] in pyproject.toml";
  if (is_adopted) return fmt::format("exempt it with -DCUDA_PORTABLE_IGNORE={}", pattern);
  return fmt::format("exempt it with cuda_verify_fatbin({} IGNORE {})", target, pattern);
}

Plan read_plan(const std::string& path) {
  const auto document = read_plan_json(path);
  try {
    return plan_from_json(document, fs::absolute(path).parent_path());
  } catch (const std::exception& error) {
    throw InputError("{}: the plan is damaged: {}", path, error.what());
  }
}

void require_built(const Plan& plan) {
  std::error_code unknown;
  // An installed test that lacks its binary is damaged, which reading it will say.
  const auto& product = plan.binary.empty() && !plan.files.empty() ? plan.files.front() : plan.binary;
  if (!plan.origins && !fs::exists(product, unknown) && !unknown)
    throw CannotTest(fmt::format("{} has not been built", plan.target));
}

std::string freeze_plan(const std::string& path, const Plan& plan,
                        const std::map<std::string, RecordedOrigin>& origins) {
  auto document = read_plan_json(path);
  const auto file_name = [](const json& file) { return fs::path(file.get<std::string>()).filename().string(); };
  document["binary"] = file_name(document.at("binary"));
  for (const char* of_the_build : {"ptxas", "cross_compiling", "sysroot"}) document.erase(of_the_build);
  document["files"] = json::array();
  for (const auto& file : plan.files) document["files"].push_back(file_name(file));
  document["links_vendor_code"] = plan.links_vendor_code;
  for (auto& part : document.at("parts")) {
    part["files"] = part.value("shared", false) && !file_name(part.at("files").at(0)).empty()
                        ? json::array({file_name(part.at("files").at(0))})
                        : json::array();
  }
  document["origins"] = json::object();
  for (const auto& [digest, origin] : origins) {
    document["origins"][digest] = {{"part", origin.part}, {"label", origin.label}};
  }
  return document.dump(2, ' ', false, json::error_handler_t::replace) + "\n";
}

}  // namespace cuda_portable
