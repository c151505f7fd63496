#include "support/sha256.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace cuda_portable {
namespace {

constexpr std::size_t sha_block_bytes = 64;

/// The standard's constants are the first 32 bits after the point of the roots of the first primes.
template <std::size_t count>
std::array<std::uint32_t, count> fractions_of_roots(double (*root)(double)) {
  std::array<std::uint32_t, count> fractions{};
  int number = 1;
  for (auto& fraction : fractions) {
    for (int divisor = 0; divisor != number;) {
      ++number;
      for (divisor = 2; number % divisor != 0;) ++divisor;
    }
    const double value = root(number);
    fraction = static_cast<std::uint32_t>(std::ldexp(value - std::floor(value), 32));
  }
  return fractions;
}

}  // namespace

Sha256::Sha256() : state_(fractions_of_roots<8>([](double value) { return std::sqrt(value); })) {}

void Sha256::compress(std::string_view block) {
  static const auto constants = fractions_of_roots<64>([](double value) { return std::cbrt(value); });
  using std::rotr;
  std::array<std::uint32_t, 64> words{};
  for (std::size_t at = 0; at < sha_block_bytes; ++at)
    words[at / 4] = words[at / 4] << 8U | static_cast<unsigned char>(block[at]);
  for (std::size_t at = 16; at < words.size(); ++at) {
    const auto older = words[at - 15];
    const auto newer = words[at - 2];
    words[at] = words[at - 16] + (rotr(older, 7) ^ rotr(older, 18) ^ older >> 3U) + words[at - 7] +
                (rotr(newer, 17) ^ rotr(newer, 19) ^ newer >> 10U);
  }
  auto [a, b, c, d, e, f, g, h] = state_;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const auto first = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + constants[at] + words[at];
    const auto second = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
  }
  const std::array last{a, b, c, d, e, f, g, h};
  for (std::size_t at = 0; at < last.size(); ++at) state_[at] += last[at];
}

void Sha256::add(std::string_view bytes) {
  length_ += bytes.size();
  pending_ += bytes;
  std::string_view rest = pending_;
  for (; rest.size() >= sha_block_bytes; rest.remove_prefix(sha_block_bytes)) compress(rest);
  pending_.erase(0, pending_.size() - rest.size());
}

std::string Sha256::finish() && {
  const auto bits = length_ * 8;
  std::string ending = "\x80";
  ending.resize(1 + (2 * sha_block_bytes - 9 - pending_.size()) % sha_block_bytes);
  for (unsigned shift = 64; shift > 0; shift -= 8) ending += static_cast<char>(bits >> (shift - 8));
  add(ending);
  std::string text;
  for (const auto word : state_) text += fmt::format("{:08x}", word);
  return text;
}

std::string sha256(std::string_view bytes) {
  Sha256 hash;
  hash.add(bytes);
  return std::move(hash).finish();
}

}  // namespace cuda_portable
