// Every way to give the driver code. The tool says what is loaded in its place.
#include "device/module/chosen_code.hpp"
#include "device/module/kernels.hpp"
#include "device/module/questions.hpp"
#include "device/module/real_driver.hpp"
#include "device/module/wrapper.hpp"

namespace cuda_portable::audit {
namespace {

int watch_load(int result, int load) {
  const bool is_about_code = result == no_binary_for_gpu || result == invalid_ptx || result == invalid_image ||
                             result == unsupported_ptx_version || result == link_failed;
  if (is_about_code) log_event({.kind = EventKind::code_failed, .code = result, .load = load});
  return result;
}

int refuse_code(const ChosenCode& code) {
  log_event({.kind = EventKind::code_refused, .code = code.error(), .load = code.load()});
  return code.error();
}

int finish_load(int result, const Word* handle, const ChosenCode& code) {
  if (result == 0) set_load_of(*handle, code.load());
  return watch_load(result, code.load());
}

int load_module(const Call& call, Word* module, const void* image, Word a, Word b, Word c) {
  const ChosenCode code(image);
  if (code.error() != 0) return refuse_code(code);
  return finish_load(call(module, code.replacement() != nullptr ? code.replacement() : image, a, b, c), module, code);
}

int load_library(const Call& call, Word* library, const void* image, Word a, Word b, Word c, Word d, Word e, Word f) {
  ChosenCode code(image);
  // A runtime's code fails when one of its kernels is used, and the kernel can then be named.
  if (code.error() != 0 && !is_fatbin_wrapper(image)) return refuse_code(code);
  code.keep_forever();
  return finish_load(call(library, code.replacement() != nullptr ? code.replacement() : image, a, b, c, d, e, f),
                     library, code);
}

ChosenCode choose_for_file(const char* path) {
  struct Mapped {
    std::string_view bytes;
    ~Mapped() { unmap(bytes); }
  } const file{path == nullptr ? std::string_view() : map_file(path)};
  return ChosenCode(file.bytes);
}

template <void* (*LoadData)()>
int load_file(const Call& call, Word* handle, const char* path, Word a, Word b, Word c, Word d, Word e, Word f) {
  auto code = choose_for_file(path);
  if (code.error() != 0) return refuse_code(code);
  if (code.replacement() == nullptr) return finish_load(call(handle, path, a, b, c, d, e, f), handle, code);
  if (LoadData == real_load_library) code.keep_forever();
  return finish_load(Call{{LoadData()}}(handle, code.replacement(), a, b, c, d, e, f), handle, code);
}

/// A kernel of a module, a module of a library, and so on. With lazy loading, this is where code fails.
int get_from_code(const Call& call, Word* handle, Word owner, Word name) {
  const int result = call(handle, owner, name);
  const int load = load_of(owner);
  if (result == 0) set_load_of(*handle, load);
  return watch_load(result, load);
}

/// The real driver links for the real GPU, whichever the program names.
int create_link(const Call& call, unsigned count, const int* options, Word values, Word state) {
  const bool names_target = options != nullptr && std::find(options, options + count, target_option) != options + count;
  // The driver may read them for as long as the link lasts.
  auto* changed = names_target ? reinterpret_cast<int*>(map_memory(count * sizeof(int))) : nullptr;
  if (changed == nullptr) return call(count, options, values, state);
  std::replace_copy(options, options + count, changed, target_option, target_from_context_option);
  return call(count, changed, values, state);
}

template <typename AddOriginal>
int add_to_link(Word state, ChosenCode& code, const char* name, Word count, Word options, Word values,
                const AddOriginal& add_original) {
  if (code.error() != 0) return refuse_code(code);
  if (code.replacement() == nullptr) return watch_load(add_original(), code.load());
  code.keep_forever();
  const auto part = code.first_part();
  const int type = is_fatbin(part.data()) ? fatbin_input : ptx_input;
  return watch_load(Call{{real_add_to_link()}}(state, type, part.data(), part.size(), name, count, options, values),
                    code.load());
}

int add_data_to_link(const Call& call, Word state, int type, const char* data, std::size_t size, const char* name,
                     Word count, Word options, Word values) {
  const auto add_original = [&] { return call(state, type, data, size, name, count, options, values); };
  if (type > fatbin_input || data == nullptr) return watch_load(add_original(), 0);
  ChosenCode code(std::string_view(data, size));
  return add_to_link(state, code, name, count, options, values, add_original);
}

int add_file_to_link(const Call& call, Word state, int type, const char* path, Word count, Word options, Word values) {
  const auto add_original = [&] { return call(state, type, path, count, options, values); };
  if (type > fatbin_input) return watch_load(add_original(), 0);
  auto code = choose_for_file(path);
  return add_to_link(state, code, path, count, options, values, add_original);
}

int complete_link(const Call& call, Word state, const char** cubin, std::size_t* size) {
  std::size_t own_size = 0;
  if (size == nullptr) size = &own_size;
  const int result = call(state, cubin, size);
  if (result != 0) return watch_load(result, 0);
  const std::string_view bytes(*cubin, *size);
  unmap(ask_tool(Topic::link_output, {&bytes, 1}));
  return 0;
}

}  // namespace

std::span<const Hook> load_hooks() {
  constexpr auto modules = Wrapper<load_module, slots_for_many_functions>::wrap;
  constexpr auto getters = Wrapper<get_from_code, slots_for_many_functions>::wrap;
  static constexpr auto hooks = std::to_array<Hook>({
      {"cuModuleLoadData", modules},
      {"cuModuleLoadDataEx", modules},
      {"cuModuleLoadFatBinary", modules},
      {"cuModuleLoad", Wrapper<load_file<real_load_module>>::wrap},
      {"cuLibraryLoadData", Wrapper<load_library>::wrap},
      {"cuLibraryLoadFromFile", Wrapper<load_file<real_load_library>>::wrap},
      {"cuModuleGetFunction", getters},
      {"cuLibraryGetModule", getters},
      {"cuLibraryGetKernel", getters},
      {"cuKernelGetFunction", getters},
      {"cuLinkCreate", Wrapper<create_link>::wrap},
      {"cuLinkAddData", Wrapper<add_data_to_link>::wrap},
      {"cuLinkAddFile", Wrapper<add_file_to_link>::wrap},
      {"cuLinkComplete", Wrapper<complete_link>::wrap},
  });
  return hooks;
}

}  // namespace cuda_portable::audit
