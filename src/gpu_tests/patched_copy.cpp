#include "gpu_tests/patched_copy.hpp"

#include <algorithm>
#include <fstream>

#include "support/error.hpp"

namespace cuda_portable {
namespace {

/// Makes `mirror` a real folder that holds a link to each entry of `original`.
void mirror_folder(const fs::path& original, const fs::path& mirror) {
  if (fs::is_symlink(mirror)) fs::remove(mirror);
  if (!fs::create_directory(mirror)) return;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(original, unreadable)) {
    fs::create_symlink(entry.path(), mirror / entry.path().filename());
  }
}

}  // namespace

fs::path make_patched_copy(const Binary& binary, const ImageFilter& visible, const fs::path& root) {
  const auto original = fs::canonical(binary.path);
  auto folder = original.root_path();
  auto copy = root;
  mirror_folder(folder, copy);
  for (const auto& step : original.parent_path().relative_path()) mirror_folder(folder /= step, copy /= step);
  copy /= original.filename();
  // Writing through the link would change the built file.
  fs::remove(copy);
  fs::copy_file(original, copy);
  fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);

  std::fstream file(copy, std::ios::in | std::ios::out | std::ios::binary);
  for (const auto* container : binary.containers()) {
    const auto keep = [&](const Image& image) { return visible(*container, image); };
    if (std::all_of(container->images.begin(), container->images.end(), keep)) continue;
    auto bytes = container->repack(keep);
    bytes.resize(container->bytes.size());
    file.seekp(static_cast<std::streamoff>(container->bytes.file_offset()));
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  }
  file.close();
  if (!file) throw InputError("cannot write the temporary copy {}", copy.string());
  return copy;
}

}  // namespace cuda_portable
