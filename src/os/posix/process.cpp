#include "os/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

#include "os/files.hpp"
#include "support/error.hpp"

namespace cuda_portable {
namespace {

std::vector<std::string> child_environment(const std::map<std::string, std::string>& additions) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!additions.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : additions) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> c_string_array(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (auto& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t start_process(const ProcessRequest& request, bool in_own_group) {
  const auto program = find_program(request.command.at(0));
  if (!program) throw InputError("cannot run {}: no such program", request.command[0]);
  auto arguments = request.command;
  auto environment = child_environment(request.environment);
  const auto argv = c_string_array(arguments);
  const auto envp = c_string_array(environment);
  std::array<int, 2> report{};
  if (pipe2(report.data(), O_CLOEXEC) != 0) throw InputError("cannot make a pipe: {}", std::strerror(errno));
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (in_own_group) setpgid(0, 0);
    if (!request.output_file.empty()) {
      const int output = open(request.output_file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
      dup2(output, STDOUT_FILENO);
      dup2(output, STDERR_FILENO);
    }
    execve(program->c_str(), argv.data(), envp.data());
    const int cause = errno;
    _exit(write(report[1], &cause, sizeof cause) > 0 ? 127 : 126);
  }
  int cause = child < 0 ? errno : 0;
  close(report[1]);
  const bool failed = child < 0 || read(report[0], &cause, sizeof cause) > 0;
  close(report[0]);
  if (!failed) return child;
  if (child > 0) waitpid(child, nullptr, 0);
  if (cause == ENOEXEC && read_text_file(*program).value_or("").starts_with("\177ELF")) {
    throw CannotTest(
        fmt::format("{} is built for another CPU; set CMAKE_CROSSCOMPILING_EMULATOR, or install the "
                    "tests and run them on that machine",
                    *program));
  }
  throw InputError("cannot run {}: {}", *program, std::strerror(cause));
}

}  // namespace

std::string describe_signal(int signal) { return fmt::format("{} ({})", signal, strsignal(signal)); }

ProcessResult run_process(const ProcessRequest& request) {
  // A group of its own lets a time-out end the child's children too, but would stop it reading our terminal.
  const bool in_own_group = request.on_start && isatty(STDIN_FILENO) == 0;
  const auto started = std::chrono::steady_clock::now();
  const pid_t child = start_process(request, in_own_group);
  if (in_own_group) request.on_start(child);
  if (request.on_child) request.on_child(child);
  ProcessResult result;
  int status = 0;
  for (;;) {
    const pid_t ended = waitpid(child, &status, WNOHANG);
    if (ended < 0 && errno != EINTR) throw InputError("lost track of {}: {}", request.command[0], std::strerror(errno));
    result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    if (ended == child) break;
    if (request.timeout_seconds && result.seconds > *request.timeout_seconds) {
      result.timed_out = true;
      kill(in_own_group ? -child : child, SIGKILL);
    }
    if (request.while_waiting) request.while_waiting();
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
  }
  if (in_own_group) request.on_start(0);
  result.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return result;
}

}  // namespace cuda_portable
