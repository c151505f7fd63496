#include "cli/command_line.hpp"
#include "help/usage.hpp"
#include "support/text.hpp"

namespace cuda_portable {

namespace {

CommandUsage describe(const CLI::App& command) {
  CommandUsage usage{command.get_name(), command.get_description(), command.get_footer(), {}};
  for (const auto* option : command.get_options()) {
    auto& described = usage.options.emplace_back();
    described.names = split(option->get_name(option->get_positional(), true), ",");
    described.job = option->get_description();
    described.takes_value = option->get_items_expected_max() > 0;
    // CLI11 tells an option's choices only as a part of its type's name: TEXT:{a,b}.
    if (const auto type = split(option->get_type_name(), "{}"); type.size() > 1)
      described.choices = split(type[1], ",");
  }
  return usage;
}

struct HelpOptions {
  std::function<Usage()> usage;
  std::string shell;
  std::vector<std::string> words;
};

int print_manual_page(const HelpOptions& options) {
  fmt::print("{}", manual_page(options.usage()));
  return exit_fine;
}

int print_completion_script(const HelpOptions& options) {
  fmt::print("{}", completion_script(options.shell));
  return exit_fine;
}

int print_findings_page(const HelpOptions& /*options*/) {
  fmt::print("{}", findings_page());
  return exit_fine;
}

int print_completions(const HelpOptions& options) {
  for (const auto& word : completions(options.usage(), options.words)) fmt::print("{}\n", printable(word));
  return exit_fine;
}

}  // namespace

void add_help_commands(CommandLine& line, const CLI::App& program) {
  const auto usage = [&program] {
    Usage all{CUDA_PORTABLE_VERSION, describe(program), {}};
    for (const auto* command : program.get_subcommands([](const CLI::App* each) { return !each->get_group().empty(); }))
      all.commands.push_back(describe(*command));
    return all;
  };
  const auto [script, chosen] =
      line.add("completion", "Print the completion script for a shell", print_completion_script);
  script->add_option("SHELL", chosen->shell, "The shell")->required()->check(CLI::IsMember({"bash", "zsh", "fish"}));
  line.add("man", "Print the manual page, for man -l -", print_manual_page).second->usage = usage;
  line.add("findings", "List the codes of findings, with their meanings", print_findings_page);

  // Hidden: only the completion scripts call it.
  const auto [complete, asked] = line.add("complete", "", print_completions);
  asked->usage = usage;
  line.take_program(complete->group(""), asked->words);
}

}  // namespace cuda_portable
