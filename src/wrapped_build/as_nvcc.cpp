#include <fmt/ranges.h>

#include "binary/binary.hpp"
#include "planned/subject.hpp"
#include "planning/spelling.hpp"
#include "planning/verdicts.hpp"
#include "support/text.hpp"
#include "wrapped_build/in_place.hpp"
#include "wrapped_build/scope_mark.hpp"
#include "wrapped_build/source_scopes.hpp"
#include "wrapped_build/surroundings.hpp"

namespace cuda_portable {
namespace {

/// It shows the plan, and builds nothing.
bool is_dry_run(const NvccCall& call) { return call.has({"-dryrun", "--dryrun"}); }

/// nvcc takes several architectures with -dlto only where it compiles nothing.
bool links_with_lto(const NvccCall& call) { return call.output() == NvccOutput::linked && call.has_lto_flag(); }

class WrappedNvcc {
 public:
  WrappedNvcc(const Journal& journal, const std::string& program, const std::vector<std::string>& words)
      : journal_(journal), settings_(journal.settings()), nvcc_{program, journal.make_folder()}, words_(words) {}

  ProcessResult run(const NvccCall& call) {
    plan_ = make_plan(settings_.request, journal_.compiler(nvcc_.program));
    journal_.set_plan(plan_);
    if (call.output() == NvccOutput::lone_code || settings_.only_verifies || is_planned_by_cmake())
      return leave_alone(call);
    if (const auto findings = judge_plan(plan_); has_errors(findings)) {
      journal_.add(findings);
      return stop_step(call.value_of({""}));
    }
    const auto sources = call.cuda_sources();
    if (sources.empty()) return take_over(call, {images_with_suffixes(plan_, call.images())});
    const auto first = plan_of(call, sources.front());
    const auto is_alike = [&](const std::string& source) { return plan_of(call, source).mark() == first.mark(); };
    return std::all_of(sources.begin(), sources.end(), is_alike) && !links_with_lto(call) ? take_over(call, first)
                                                                                          : take_apart(call);
  }

 private:
  [[nodiscard]] FilePlan plan_of(const NvccCall& call, const std::string& source) const {
    return plan_file(plan_, call.images(), declared_scope(settings_, source));
  }

  [[nodiscard]] CallNote note_of(const NvccCall& call) const {
    CallNote note{fs::weakly_canonical(nvcc_.program).string()};
    for (const auto& source : call.cuda_sources()) note.sources.push_back(name_in_project(settings_, source));
    return note;
  }

  ProcessResult leave_alone(const NvccCall& call) {
    const auto sources = call.cuda_sources();
    const auto as_declared = [&](const std::string& source) {
      const auto scope = declared_scope(settings_, source);
      return Compiled{.is_scoped = !scope.architectures.empty(), .minimum = scope.minimum};
    };
    journal_.add(nvcc_.folder.filename().string(), sources.size() == 1 ? as_declared(sources.front()) : Compiled());
    if (!is_dry_run(call)) journal_.add(note_of(call));
    const auto result = nvcc_.run_as_given(words_);
    for (const auto& source : sources) {
      if (result.succeeded()) note_output(call, source, as_declared(source));
    }
    return result;
  }

  ProcessResult take_over(const NvccCall& call, FilePlan file) {
    auto note = note_of(call);
    note.is_planned = true;
    if (!file.images.empty() && file.images != call.images()) note.replaced = call.architecture_flags();
    if (file.scope.minimum != 0) {
      note.remark = fmt::format("Scoped to {} and newer", dotted_capability(file.scope.minimum));
    } else if (!file.mark().empty()) {
      note.remark = fmt::format("Scoped to {}", fmt::join(split(file.mark().substr(3), "_"), ", "));
    } else if (file.images != plan_.images) {
      note.remark = fmt::format("Kept the project's suffixes, as {}", fmt::join(image_texts(file.images), " "));
    }
    auto result = compile(call, file);
    if (!result.succeeded() && result.signal == 0 && needs_older_ptx(call, file.images)) {
      fmt::print(stderr, "cuda-portable: plain PTX does not compile beside the suffix; trying again with older PTX.\n");
      file.images = with_older_ptx(file.images);
      note.remark = fmt::format("Plain PTX did not compile beside the suffix, so built as {}",
                                fmt::join(image_texts(file.images), " "));
      result = compile(call, file);
    }
    if (!is_dry_run(call)) journal_.add(note);
    for (const auto& source : call.cuda_sources()) {
      if (result.succeeded()) {
        note_output(call, source, compiled_as(file));
      } else if (result.signal == 0 && file.scope.architectures.empty()) {
        if (auto finding = propose_scope(nvcc_, call, source, settings_, plan_, file.images))
          journal_.add(std::vector{*std::move(finding)});
      }
    }
    return result;
  }

  /// One call has one list of images, so each scoped file of it gets a call of its own.
  ProcessResult take_apart(const NvccCall& call) {
    const bool links = call.output() == NvccOutput::linked;
    if (links && call.has({"-x", "--x"}))
      throw PlanRefusal(
          "an nvcc call with -x cannot also link scoped files, or with -dlto. Compile them apart, with -c");
    auto rest = call;
    for (const auto& source : call.cuda_sources()) {
      const auto file = plan_of(call, source);
      if (file.mark() == plan_file(plan_, call.images(), {}).mark() && !links_with_lto(call)) continue;
      auto alone = call.only_for(source);
      const auto place = std::find_if(rest.arguments.begin(), rest.arguments.end(),
                                      [&](const auto& each) { return each.name.empty() && each.value == source; });
      if (links) {
        const auto object = (journal_.make_folder() / fs::path(source).stem()).string() + ".o";
        alone.remove(
            {"-o", "--output-file", "-lib", "--lib", "-run", "--run", "-link", "--link", "-dlink", "--device-link"});
        alone.add("-c");
        alone.add("--output-file=" + object);
        *place = NvccArgument::of_word(object);
      } else {
        rest.arguments.erase(place);
      }
      if (const auto result = take_over(alone, file); !result.succeeded()) return result;
    }
    return rest.has({""}) ? run(rest) : ProcessResult();
  }

  static Compiled compiled_as(const FilePlan& file) {
    return {"", file.images, !file.scope.architectures.empty(), file.scope.minimum};
  }

  [[nodiscard]] ProcessResult compile(NvccCall call, const FilePlan& file) const {
    journal_.add(nvcc_.folder.filename().string(), compiled_as(file));
    if (!file.images.empty()) call.set_images(file.images);
    return file.mark().empty() ? nvcc_.run(call) : compile_with_mark(nvcc_, call, file.mark());
  }

  [[nodiscard]] bool needs_older_ptx(const NvccCall& call, const Images& images) const {
    const auto older = with_older_ptx(images);
    for (const auto& source : call.cuda_sources()) {
      for (const auto& image : images) {
        if (!older.contains(image) && !nvcc_.compiles(call, source, cubin_for(image.sm)))
          return nvcc_.compiles(call, source, *images.begin());
      }
    }
    return false;
  }

  void note_output(const NvccCall& call, const std::string& source, Compiled compiled) const {
    const bool is_archive = call.has({"-lib", "--lib"});
    const auto output = fs::absolute(call.output_of(source));
    std::error_code missing;
    if ((call.output() == NvccOutput::linked && !is_archive) || is_dry_run(call) ||
        call.has({"-cuda", "--cuda", "-optix-ir", "--optix-ir", "-ltoir", "--ltoir"}) ||
        !fs::is_regular_file(output, missing))
      return;
    Leftover file{output.string(), call.output() == NvccOutput::lone_code};
    if (!file.is_lone_code) {
      compiled.label = name_in_project(settings_, is_archive ? output.string() : source);
      const auto binary = read_binary(file.path);
      for (const auto* container : binary.containers()) {
        const auto digest = container->digest();
        if (!is_archive || !journal_.compiled(digest)) journal_.add(digest, compiled);
        // What LTO-IR runs on is settled by the link.
        const auto is_lto = [](const Image& image) { return image.name.kind == ImageKind::lto; };
        if (std::none_of(container->images.begin(), container->images.end(), is_lto)) file.digests.push_back(digest);
      }
    }
    // Planned code is right by construction. The rest must outlast a build that deletes it, to be judged.
    if (compiled.images.empty()) {
      file.path = (journal_.make_folder() / output.filename()).string();
      fs::copy_file(output, file.path);
    }
    journal_.add(file);
  }

  const Journal& journal_;
  const BuildSettings& settings_;
  RealNvcc nvcc_;
  const std::vector<std::string>& words_;
  BuildPlan plan_;
};

bool only_asks(const NvccCall& call) {
  if (call.output() == NvccOutput::nothing) return true;
  const auto input = call.value_of({""});
  if (is_dry_run(call) && !fs::is_regular_file(input)) return true;
  return input == "/dev/null" || is_compiler_probe({input, call.output_of(input)});
}

}  // namespace

ProcessResult act_as_nvcc(const Journal& journal, const std::string& program, const std::vector<std::string>& words) {
  const auto call = NvccCall::read(words, environment_value("NVCC_PREPEND_FLAGS").value_or(""),
                                   environment_value("NVCC_APPEND_FLAGS").value_or(""),
                                   [](const std::string& file) { return read_text_file(file); });
  if (only_asks(call)) return RealNvcc{program, "probe"}.run_as_given(words);
  return WrappedNvcc(journal, program, words).run(call);
}

}  // namespace cuda_portable
