// A test double of libcuda. It shares no code with the tool, so that the two can disagree.
//   DOUBLE_GPUS=90,80   DOUBLE_CUDA=13000   DOUBLE_INIT_ERROR=34   DOUBLE_IGNORES_CUBINS=1   DOUBLE_DELAY_MS=300
#include <dlfcn.h>
#include <lz4.h>
#include <unistd.h>
#include <zstd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <list>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "libcuda.hpp"

int setting(const char* name, int fallback) {
  const char* text = std::getenv(name);
  return text == nullptr ? fallback : static_cast<int>(std::strtol(text, nullptr, 10));
}

namespace {

struct Entry {
  bool is_ptx = false;
  int sm = 0;
  bool is_specific = false;
  int ptx_version = 0;
  std::string code;
};

struct Module {
  std::vector<Entry> entries;
  std::list<Function> functions;
};

int current_sm = 0;
int last_image = 0;

std::vector<int> numbers_in(const char* text) {
  std::vector<int> numbers;
  std::istringstream stream(text);
  for (std::string word; std::getline(stream, word, ',');) numbers.push_back(std::stoi(word));
  return numbers;
}

std::vector<int> visible_gpus() {
  const char* installed = std::getenv("DOUBLE_GPUS");
  auto all = numbers_in(installed == nullptr ? "90" : installed);
  const char* mask = std::getenv("CUDA_VISIBLE_DEVICES");
  if (mask == nullptr) return all;
  std::vector<int> visible;
  for (const int index : numbers_in(mask)) visible.push_back(all.at(static_cast<std::size_t>(index)));
  return visible;
}

template <typename Number>
Number number_at(const char* bytes, std::size_t offset) {
  Number value{};
  std::memcpy(&value, bytes + offset, sizeof value);
  return value;
}

/// Empty if the entry does not decompress, so that no kernel is found in it.
std::string unpacked_code(const char* header) {
  const char* payload = header + number_at<std::uint32_t>(header, 4);
  const auto flags = number_at<std::uint64_t>(header, 40);
  const bool is_lz4 = (flags & 0x2000U) != 0;
  const bool is_zstd = (flags & 0x8000U) != 0;
  if (!is_lz4 && !is_zstd) return std::string(payload, number_at<std::uint64_t>(header, 8));
  const auto packed_size = number_at<std::uint32_t>(header, 16);
  std::string code(number_at<std::uint64_t>(header, 56), '\0');
  const bool is_whole = is_zstd ? ZSTD_decompress(code.data(), code.size(), payload, packed_size) == code.size()
                                : LZ4_decompress_safe(payload, code.data(), static_cast<int>(packed_size),
                                                      static_cast<int>(code.size())) == static_cast<int>(code.size());
  return is_whole ? code : std::string();
}

/// A definition, not a mention: PTX has an entry of that name, and a cubin a section.
bool defines(const Entry& entry, const std::string& kernel) {
  if (!entry.is_ptx) return entry.code.find(".text." + kernel + '\0') != std::string::npos;
  const std::string external = ".extern ";
  const auto heading = ".entry " + kernel + '(';
  for (auto at = entry.code.find(heading); at != std::string::npos; at = entry.code.find(heading, at + 1)) {
    if (!std::string_view(entry.code).substr(0, at).ends_with(external)) return true;
  }
  return false;
}

/// PTX text or a cubin, with no container around it. Only the cubins of CUDA 13 are known here.
Entry bare_entry(const char* image) {
  if (std::strncmp(image, "\177ELF", 4) == 0) {
    const auto size = number_at<std::uint64_t>(image, 40);
    return {false, number_at<std::uint8_t>(image, 49), false, 0, std::string(image, size)};
  }
  const char* target = std::strstr(image, ".target sm_");
  char* end = nullptr;
  const auto sm = target == nullptr ? 0 : std::strtol(target + std::strlen(".target sm_"), &end, 10);
  return {true, static_cast<int>(sm), end != nullptr && *end == 'a', 0, image};
}

bool fits_this_gpu(const Entry& entry) {
  return entry.is_specific ? entry.sm == current_sm
                           : entry.sm <= current_sm && (entry.is_ptx || entry.sm / 10 == current_sm / 10);
}

/// Writes the PTX that would be compiled into the file DOUBLE_PTX_FILE, for a test to assemble.
void record_ptx(const Entry& entry) {
  const char* path = std::getenv("DOUBLE_PTX_FILE");
  if (path != nullptr) std::ofstream(path) << entry.code.c_str();
}

int choose(const void* image, Module& module) {
  const auto* container = static_cast<const char*>(image);
  const bool is_container = number_at<std::uint32_t>(container, 0) == 0xBA55ED50;
  const bool ignores_cubins = setting("CUDA_FORCE_PTX_JIT", 0) + setting("DOUBLE_IGNORES_CUBINS", 0) > 0;
  Entry best;
  const auto rank = [](const Entry& each) {
    return (each.is_ptx || each.sm == 0 ? 0 : 10000) + each.sm * 2 + (each.is_specific ? 1 : 0);
  };
  if (!is_container && fits_this_gpu(bare_entry(container))) best = bare_entry(container);
  for (std::size_t at = 16; is_container && at < 16 + number_at<std::uint64_t>(container, 8);) {
    const char* header = container + at;
    const auto header_size = number_at<std::uint32_t>(header, 4);
    const auto size = number_at<std::uint64_t>(header, 8);
    const auto flags = number_at<std::uint64_t>(header, 40);
    const auto kind = number_at<std::uint16_t>(header, 0);
    const Entry entry{kind == 1, number_at<int>(header, 28), (flags & 0x100000U) != 0,
                      number_at<std::uint16_t>(header, 26) * 10 + number_at<std::uint16_t>(header, 24),
                      unpacked_code(header)};
    at += header_size + size;
    if (fits_this_gpu(entry) && kind <= 2 && (entry.is_ptx || !ignores_cubins) && rank(entry) > rank(best))
      best = entry;
  }
  if (best.sm == 0) return 209;
  if (best.is_ptx) {
    // PTX 9.0 came with CUDA 13.0, and 8.4 with 12.4.
    const int cuda = setting("DOUBLE_CUDA", 13000);
    if (setting("CUDA_DISABLE_PTX_JIT", 0) != 0) return 223;
    if (best.ptx_version > (cuda / 1000 - 4) * 10 + cuda % 1000 / 10) return 222;
    if (setting("DOUBLE_JIT_ERROR", 0) != 0) return setting("DOUBLE_JIT_ERROR", 0);
    record_ptx(best);
    dlopen("libnvidia-ptxjitcompiler.so.1", RTLD_NOW);
  }
  last_image = best.is_ptx ? -best.sm : best.sm;
  module.entries.push_back(best);
  return 0;
}

int finish_load(void** out, int error, const Module& module) {
  usleep(static_cast<useconds_t>(setting("DOUBLE_DELAY_MS", 0)) * 1000);
  if (error == 0) *out = new Module(module);
  return error;
}

}  // namespace

int sm_of_device(int device) { return visible_gpus().at(static_cast<std::size_t>(device)); }

extern "C" {

int cuInit(unsigned /*flags*/) { return setting("DOUBLE_INIT_ERROR", visible_gpus().empty() ? 100 : 0); }
/// NVRTC calls this without looking whether it is there.
int cuGetExportTable() { return 801; }
int cuDriverGetVersion(int* version) { return *version = setting("DOUBLE_CUDA", 13000), 0; }
int cuDeviceGetCount(int* count) { return *count = static_cast<int>(visible_gpus().size()), 0; }
int cuDeviceGet(int* device, int ordinal) { return *device = ordinal, 0; }

int cuDeviceGetName(char* name, int length, int device) {
  std::snprintf(name, static_cast<std::size_t>(length), "Double %d",
                visible_gpus().at(static_cast<std::size_t>(device)));
  return 0;
}

int cuDevicePrimaryCtxRetain(void** context, int device) {
  current_sm = visible_gpus().at(static_cast<std::size_t>(device));
  *context = &current_sm;
  return 0;
}

int cuCtxSetCurrent(void* /*context*/) { return 0; }

int cuModuleLoadData(void** out, const void* image) {
  Module module;
  const int error = choose(image, module);
  return finish_load(out, error, module);
}

int cuModuleLoad(void** out, const char* path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path).rdbuf();
  return cuModuleLoadData(out, bytes.str().c_str());
}

/// As the real driver does, it succeeds with no kernels when nothing can be linked.
int cuLibraryLoadData(void** out, const char* wrapper, void*, void*, unsigned, void*, void*, unsigned) {
  Module module;
  int error = choose(number_at<const void*>(wrapper, 8), module);
  if (error == 209) {
    error = 0;
    for (const auto* input = number_at<const void* const*>(wrapper, 16); input != nullptr && *input != nullptr;
         ++input) {
      if (const int result = choose(*input, module); result != 0 && result != 209) error = result;
    }
  }
  return finish_load(out, error, module);
}

int cuLibraryGetModule(void** module, void* library) { return *module = library, 0; }
int cuModuleUnload(Module* module) { return delete module, 0; }
int cuLibraryUnload(Module* library) { return cuModuleUnload(library); }

int cuModuleGetFunction(Function** function, Module* module, const char* name) {
  for (const auto& entry : module->entries) {
    if (defines(entry, name)) return *function = &module->functions.emplace_back(Function{name, entry.sm}), 0;
  }
  return 500;
}

int cuLibraryGetKernel(Function** kernel, Module* library, const char* name) {
  const int error = cuModuleGetFunction(kernel, library, name);
  if (error == 0) (*kernel)->is_kernel = true;
  return error;
}

#ifndef BEFORE_R550
int cuModuleGetFunctionCount(unsigned* count, Module* /*module*/) {
  return *count = static_cast<unsigned>(setting("DOUBLE_KERNELS", 0)), 0;
}
int cuModuleEnumerateFunctions(void** /*functions*/, unsigned /*count*/, Module* /*module*/) { return 0; }
int cuFuncLoad(void* /*function*/) { return setting("DOUBLE_FUNCTION_ERROR", 0); }
#endif

/// What a launch does in a test program, after its load gave `error`: logs a failure as the real driver does.
/// Gives the SM of the cubin that ran, minus that of the PTX, or 0.
int doubleLaunch(int error, const char* kernel) {
  if (error == 0) return last_image;
  const char* path = std::getenv("CUDA_LOG_FILE");
  if (FILE* log = path == nullptr || setting("DOUBLE_CUDA", 13000) < 12090 ? nullptr : std::fopen(path, "a")) {
    std::fprintf(log, "[0:00][1][CUDA][E] Kernel (%s) cannot be found in library due to compilation error\n", kernel);
    std::fprintf(log, "[0:00][1][CUDA][E] Returning %d (CUDA_ERROR) from cuLibraryGetKernel\n", error);
    std::fclose(log);
  }
  return 0;
}
}
