// Makes a function with the driver's signature out of a handler, which also gets the real function.
#pragma once

#include <array>
#include <utility>

#include "device/module/session.hpp"

namespace cuda_portable::audit {

/// What a wrapper stands before.
struct Binding {
  void* real = nullptr;
  bool is_for_runtime = false;  ///< It went into the CUDA runtime's table of driver functions
};

struct Call : Binding {
  const void* caller = nullptr;

  template <typename... Args>
  int operator()(Args... args) const {
    return reinterpret_cast<int (*)(Args...)>(real)(args...);
  }
};

/// One handler serves several real functions, such as those for per-thread streams. Each takes a slot.
template <auto Handler, std::size_t Slots = 8>
class Wrapper;

template <typename... Args, int (*Handler)(const Call&, Args...), std::size_t Slots>
class Wrapper<Handler, Slots> {
 public:
  static void* wrap(Binding binding) { return claim(binding, std::make_index_sequence<Slots>()); }

 private:
  [[gnu::noinline]] static int handle(const Call& call, Args... args) { return Handler(call, args...); }

  template <std::size_t Slot>
  static int enter(Args... args) {
    return handle({bindings[Slot], __builtin_return_address(0)}, args...);
  }

  template <std::size_t... Slot>
  static void* claim(Binding binding, std::index_sequence<Slot...> /*slots*/) {
    static constexpr std::array<int (*)(Args...), Slots> entries{enter<Slot>...};
    const StateLock lock;
    for (std::size_t slot = 0; slot < Slots; ++slot) {
      auto& held = bindings[slot];
      if (held.real == nullptr) held = binding;
      if (held.real == binding.real && held.is_for_runtime == binding.is_for_runtime)
        return reinterpret_cast<void*>(entries[slot]);
    }
    return binding.real;
  }

  static inline std::array<Binding, Slots> bindings;
};

struct Hook {
  std::string_view name;  ///< Without _v2 or _ptsz
  void* (*wrap)(Binding) = nullptr;
  int revision = 0;  ///< The one revision that has the handler's signature; 0 for all
};

/// Any integer or pointer argument. A handler may pass on more of them than the real function takes.
using Word = void*;
inline constexpr std::size_t slots_for_many_functions = 64;

std::span<const Hook> launch_hooks();
std::span<const Hook> outcome_hooks();
std::span<const Hook> identity_hooks();
std::span<const Hook> load_hooks();
std::span<const Hook> compiler_hooks();
std::span<const Hook> memory_hooks();

}  // namespace cuda_portable::audit
