// Loaded into every process of a build. Where that process is nvcc or a linker, the tool takes its place before `main`.
// Nothing here allocates, since the exec functions are called after vfork.
#include <alloca.h>
#include <dlfcn.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

#include "wrapped_build/protocol.hpp"

namespace {

using namespace cuda_portable::wrapping;
using Words = char* const*;
using Path = std::array<char, PATH_MAX + 64>;

Path folder_entry{};  // NAME=VALUE, or empty outside a build
Path library_name{};

struct {
  decltype(&execve) by_path;
  decltype(&execvpe) by_search;
  decltype(&posix_spawn) spawn_by_path;
  decltype(&posix_spawn) spawn_by_search;
} real{};

void find_real_functions() {
  if (real.by_path != nullptr) return;
  real.by_search = reinterpret_cast<decltype(&execvpe)>(dlsym(RTLD_NEXT, "execvpe"));
  real.spawn_by_path = reinterpret_cast<decltype(&posix_spawn)>(dlsym(RTLD_NEXT, "posix_spawn"));
  real.spawn_by_search = reinterpret_cast<decltype(&posix_spawn)>(dlsym(RTLD_NEXT, "posix_spawnp"));
  real.by_path = reinterpret_cast<decltype(&execve)>(dlsym(RTLD_NEXT, "execve"));
}

std::size_t count_words(Words words) {
  std::size_t count = 0;
  while (words != nullptr && words[count] != nullptr) ++count;
  return count;
}

const char* value_in(Words environment, const char* name) {
  const auto length = std::strlen(name);
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    if (std::strncmp(*environment, name, length) == 0 && (*environment)[length] == '=')
      return *environment + length + 1;
  }
  return nullptr;
}

/// SCons and `env -i` start programs with an environment of their own making, which would hide them from us.
template <typename Start>
int start_within_build(Words environment, const Start& start) {
  find_real_functions();
  const char* preloaded = value_in(environment, "LD_PRELOAD");
  const bool has_library = preloaded != nullptr && std::strstr(preloaded, library_name.data()) != nullptr;
  const bool has_folder = value_in(environment, folder_variable) != nullptr;
  if (folder_entry[0] == '\0' || (has_library && has_folder)) return start(environment);
  const auto count = count_words(environment);
  auto** mended = static_cast<const char**>(alloca((count + 5) * sizeof(char*)));
  auto** next = mended;
  for (std::size_t index = 0; index < count; ++index) {
    if (has_library || std::strncmp(environment[index], "LD_PRELOAD=", 11) != 0) *next++ = environment[index];
  }
  if (!has_library) {
    const char* others = preloaded == nullptr ? "" : preloaded;
    const auto size = std::strlen(others) + std::strlen(library_name.data()) + sizeof "LD_PRELOAD=:";
    auto* entry = static_cast<char*>(alloca(size));
    std::snprintf(entry, size, "LD_PRELOAD=%s:%s", others, library_name.data());
    *next++ = entry;
  }
  if (!has_folder) *next++ = folder_entry.data();
  if (value_in(environment, "CCACHE_DISABLE") == nullptr) *next++ = "CCACHE_DISABLE=1";
  if (value_in(environment, "ASAN_OPTIONS") == nullptr) *next++ = "ASAN_OPTIONS=verify_asan_link_order=0";
  *next = nullptr;
  return start(const_cast<Words>(mended));
}

/// nvcc, nvcc.real and nvcc-12 are `nvcc`; x86_64-linux-gnu-ld.gold is `ld`.
bool is_named(const char* name, const char* program) {
  const auto length = std::strlen(program);
  for (const char* at = std::strstr(name, program); at != nullptr; at = std::strstr(at + 1, program)) {
    if ((at == name || at[-1] == '-') && std::strchr(".-", at[length]) != nullptr) return true;
  }
  return false;
}

/// sccache has its server compile, out of our reach, so nvcc is started without it.
bool is_nvcc_behind_sccache(const char* program, Words arguments) {
  return count_words(arguments) > 1 && std::strcmp(basename(program), "sccache") == 0 &&
         is_named(basename(static_cast<const char*>(arguments[1])), "nvcc");
}

const Role* role_of_this_process() {
  Path path{};
  if (readlink("/proc/self/exe", path.data(), path.size() - 1) <= 0) return nullptr;
  const char* name = std::strrchr(path.data(), '/') + 1;
  if (std::strncmp(name, "nvcc", 4) == 0 && is_named(name, "nvcc")) return &compiler;
  // The dynamic loader, when it is run as a program.
  if (std::strstr(name, ".so") != nullptr) return nullptr;
  for (const char* program : {"collect2", "ld", "lld", "gold", "mold"}) {
    if (is_named(name, program)) return &linker;
  }
  return nullptr;
}

__attribute__((constructor)) void hand_over(int count, char** arguments, char** environment) {
  find_real_functions();
  const char* folder = value_in(environment, folder_variable);
  Dl_info self{};
  if (folder == nullptr || dladdr(&real, &self) == 0) return;
  std::snprintf(folder_entry.data(), folder_entry.size(), "%s=%s", folder_variable, folder);
  std::snprintf(library_name.data(), library_name.size(), "%s", self.dli_fname);
  if (count > 0 && is_nvcc_behind_sccache(arguments[0], arguments))
    real.by_search(arguments[1], arguments + 1, environment);
  const Role* role = role_of_this_process();
  if (role == nullptr || count < 1 || value_in(environment, role->variable) != nullptr) return;
  Path tool{};
  std::snprintf(tool.data(), tool.size(), "%s%s", folder, tool_link);
  auto** words = static_cast<const char**>(alloca((static_cast<std::size_t>(count) + 3) * sizeof(char*)));
  words[0] = tool.data();
  words[1] = role->option;
  // The name that it was started by, which tells nvcc where its toolkit is, and lld which linker to be.
  words[2] = reinterpret_cast<const char*>(getauxval(AT_EXECFN));  // NOLINT(performance-no-int-to-ptr)
  for (int index = 1; index <= count; ++index) words[index + 2] = arguments[index];
  // A server that outlives the build finds no tool, and goes on as itself.
  if (access(tool.data(), F_OK) != 0) return;
  real.by_path(tool.data(), const_cast<Words>(words), environment);
  std::perror("error: cuda-portable cannot take the place of this program");
  _exit(EXIT_FAILURE);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int execve(const char* path, Words arguments, Words environment) noexcept {
  if (is_nvcc_behind_sccache(path, arguments)) return execvpe(arguments[1], arguments + 1, environment);
  return start_within_build(environment, [&](Words mended) { return real.by_path(path, arguments, mended); });
}

int execvpe(const char* name, Words arguments, Words environment) noexcept {
  if (is_nvcc_behind_sccache(name, arguments)) name = *++arguments;
  return start_within_build(environment, [&](Words mended) { return real.by_search(name, arguments, mended); });
}

int execv(const char* path, Words arguments) noexcept { return execve(path, arguments, environ); }

int execvp(const char* name, Words arguments) noexcept { return execvpe(name, arguments, environ); }

int posix_spawn(pid_t* child, const char* path, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, Words arguments, Words environment) {
  if (is_nvcc_behind_sccache(path, arguments))
    return posix_spawnp(child, arguments[1], actions, attributes, arguments + 1, environment);
  return start_within_build(environment, [&](Words mended) {
    return real.spawn_by_path(child, path, actions, attributes, arguments, mended);
  });
}

int posix_spawnp(pid_t* child, const char* name, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, Words arguments, Words environment) {
  if (is_nvcc_behind_sccache(name, arguments)) name = *++arguments;
  return start_within_build(environment, [&](Words mended) {
    return real.spawn_by_search(child, name, actions, attributes, arguments, mended);
  });
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
