// The entry points of an LD_AUDIT module (see rtld-audit(7)). The module is embedded in the tool, and LoaderAudit is
// its other half.
#include <fnmatch.h>
#include <link.h>
#include <unistd.h>

#include <climits>
#include <cstring>

#include "device/module/entry_points.hpp"
#include "device/module/outcomes.hpp"
#include "device/module/real_driver.hpp"

namespace cuda_portable::audit {
namespace {

/// An object's cookie is the address of its link map, with these in the low bits.
constexpr uintptr_t is_users = 1;
constexpr uintptr_t is_cuda = 2;
constexpr uintptr_t role_bits = is_users | is_cuda;

const link_map* driver_library = nullptr;
bool has_started = false;

bool is_left_alone(const char* file_name) {
  const auto patterns = rows_of(settings().left_alone);
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](Offset pattern) { return fnmatch(text_at(pattern), file_name, 0) == 0; });
}

void log_program() {
  std::array<char, PATH_MAX> path{};
  [[maybe_unused]] const auto length = readlink("/proc/self/exe", path.data(), path.size() - 1);
  log_event({EventKind::program}, path.data());
}

uintptr_t meet_object(const link_map* object) {
  if (object->l_name[0] != '\0') log_event({EventKind::library}, object->l_name);
  if (!settings().watches_driver && !settings().chooses_code) return 0;
  const char* slash = std::strrchr(object->l_name, '/');
  const std::string_view name = slash == nullptr ? object->l_name : slash + 1;
  if (name == "libc.so.6") use_c_library(object);
  if (name.starts_with("libcuda.so")) {
    use_driver(driver_library = object);
    return is_cuda;
  }
  if (name.starts_with("libnvrtc") || name.starts_with("libnvJitLink")) return is_cuda;
  if (name.starts_with("libcudart")) return is_cuda | is_users;
  return is_left_alone(name.data()) ? uintptr_t{0} : is_users;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): <link.h> uses reserved names
extern "C" {

/// These hooks are the same in every version of the interface, and aarch64 accepts none but the loader's own.
[[gnu::visibility("default")]] unsigned la_version(unsigned version) {
  if (!open_session()) return 0;
  log_program();
  return version;
}

[[gnu::visibility("default")]] unsigned la_objopen(link_map* map, Lmid_t space, uintptr_t* cookie) {
  const auto roles = space == LM_ID_BASE ? meet_object(map) : 0;
  *cookie = reinterpret_cast<uintptr_t>(map) | roles;
  return ((roles & is_users) != 0 ? unsigned{LA_FLG_BINDFROM} : 0U) |
         ((roles & is_cuda) != 0 ? unsigned{LA_FLG_BINDTO} : 0U);
}

[[gnu::visibility("default")]] void la_preinit(uintptr_t* /*cookie*/) {
  has_started = true;
  log_event({EventKind::started});
}

[[gnu::visibility("default")]] unsigned la_objclose(uintptr_t* cookie) {
  const auto* object = reinterpret_cast<const link_map*>(*cookie & ~role_bits);  // NOLINT(performance-no-int-to-ptr)
  if (object == driver_library) use_driver(driver_library = nullptr);
  forget_object(object);
  return 0;
}

[[gnu::visibility("default")]] uintptr_t la_symbind64(Elf64_Sym* symbol, unsigned /*index*/, uintptr_t* asker,
                                                      uintptr_t* definer, unsigned* flags, const char* name) {
  *flags |= LA_SYMB_NOPLTENTER | LA_SYMB_NOPLTEXIT;
  // For dlsym the loader calls this if either side asked for it.
  if ((*asker & is_users) == 0 || (*definer & is_cuda) == 0) return symbol->st_value;
  auto* real = reinterpret_cast<void*>(symbol->st_value);  // NOLINT(performance-no-int-to-ptr)
  const auto linked = has_started ? Route::linked : Route::linked_at_start;
  return reinterpret_cast<uintptr_t>(bind_symbol(name, real, (*flags & LA_SYMB_DLSYM) != 0 ? Route::dlsym : linked));
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace cuda_portable::audit
