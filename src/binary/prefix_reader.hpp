#pragma once

#include <lz4.h>
#include <zstd.h>

#include <optional>

#include "binary/fatbin.hpp"
#include "binary/zstd_context.hpp"

namespace cuda_portable {

/// Unpacks more of a compressed image at each call.
class PrefixReader {
 public:
  explicit PrefixReader(const Image& image) : image_(image) {}

  std::optional<std::string_view> extend_to(std::size_t size) {
    const auto done = bytes_.size();
    bytes_.resize(size);
    if (image_.compression == Compression::lz4) {
      if (packed_.empty()) packed_ = image_.payload.read_all();
      const auto wanted = static_cast<int>(size);
      const int got =
          LZ4_decompress_safe_partial(packed_.data(), bytes_.data(), static_cast<int>(packed_.size()), wanted, wanted);
      return got == wanted ? std::optional<std::string_view>(bytes_) : std::nullopt;
    }
    for (ZSTD_outBuffer output{bytes_.data(), size, done}; output.pos < size;) {
      if (input_.pos == input_.size) {
        packed_ = image_.payload.read_at_most(read_, packed_step);
        read_ += packed_.size();
        input_ = {packed_.data(), packed_.size(), 0};
      }
      const auto before = output.pos;
      if (ZSTD_isError(ZSTD_decompressStream(context_.get(), &output, &input_)) != 0 ||
          (packed_.empty() && output.pos == before))
        return std::nullopt;
    }
    return bytes_;
  }

 private:
  static constexpr std::size_t packed_step = 32U << 10U;
  const Image& image_;
  ZstdContext context_ = borrow_zstd_context();
  std::string bytes_;
  std::string packed_;
  ZSTD_inBuffer input_{nullptr, 0, 0};
  std::uint64_t read_ = 0;
};

}  // namespace cuda_portable
