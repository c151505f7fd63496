#include "os/foreground.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "support/error.hpp"

namespace cuda_portable {
namespace {

volatile std::sig_atomic_t caught_signal = 0;
volatile std::sig_atomic_t signal_to_pass_on = 0;

void note_signal(int signal, siginfo_t* details, void* /*context*/) {
  caught_signal = signal;
  // What the terminal sends has reached the child already.
  if (details->si_code != SI_KERNEL) signal_to_pass_on = signal;
}

/// While it lives, the signals that ask a program to stop are only noted.
class StopSignals {
 public:
  StopSignals() {
    struct sigaction noting {};
    noting.sa_sigaction = note_signal;
    noting.sa_flags = SA_SIGINFO | SA_RESTART;
    for (auto& [signal, earlier] : actions_) {
      sigaction(signal, nullptr, &earlier);
      if (earlier.sa_handler != SIG_IGN) sigaction(signal, &noting, nullptr);
    }
  }
  ~StopSignals() {
    for (const auto& [signal, earlier] : actions_) sigaction(signal, &earlier, nullptr);
  }
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

 private:
  std::array<std::pair<int, struct sigaction>, 4> actions_{{{SIGINT, {}}, {SIGTERM, {}}, {SIGHUP, {}}, {SIGQUIT, {}}}};
};

}  // namespace

ProcessResult run_in_foreground(const ProcessRequest& request) {
  const StopSignals noted;
  auto watched = request;
  int child = 0;
  watched.on_child = [&](int id) { child = id; };
  watched.while_waiting = [&] {
    const int signal = signal_to_pass_on;
    if (signal == 0) return;
    signal_to_pass_on = 0;
    kill(child, signal);
  };
  auto result = run_process(watched);
  if (caught_signal != 0) result.signal = caught_signal;
  return result;
}

void end_by(int signal) {
  std::fflush(nullptr);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  std::_Exit(128 + signal);
}

std::string name_for_preloading(const fs::path& library) {
  if (library.string().find_first_of(" :$") == std::string::npos) return library.string();
  const int descriptor = open(library.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw InputError("cannot open {}: {}", library.string(), std::strerror(errno));
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor);
}

}  // namespace cuda_portable
