#include "stand_in/ptx_rewriting.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <vector>

#include "support/text.hpp"

namespace cuda_portable {
namespace {

constexpr std::string_view ptx_spaces = " \t\r\n";

struct Instruction {
  std::string guard;  ///< "@%p1", or empty
  std::string opcode;
  std::vector<std::string> operands;
};

/// Two lanes of 32 bits, each worked out by the plain instruction.
std::optional<std::string> split_packed_arithmetic(const Instruction& old) {
  const auto name = old.opcode.substr(0, old.opcode.find('.'));
  const std::size_t count = name == "fma" ? 4 : name == "add" || name == "sub" || name == "mul" ? 3 : 0;
  if (!old.opcode.ends_with(".f32x2") || old.operands.size() != count) return std::nullopt;
  std::string text = "{ .reg .b64 %pair_; .reg .f32 %low_<4>, %high_<4>; ";
  for (std::size_t at = 1; at < count; ++at)
    text += fmt::format("mov.b64 %pair_, {0}; mov.b64 {{%low_{1}, %high_{1}}}, %pair_; ", old.operands[at], at);
  for (const char* lane : {"%low_", "%high_"}) {
    text += fmt::format("{} {}0", old.opcode.substr(0, old.opcode.size() - 2), lane);
    for (std::size_t at = 1; at < count; ++at) text += fmt::format(", {}{}", lane, at);
    text += "; ";
  }
  return text + fmt::format("{} mov.b64 {}, {{%low_0, %high_0}}; }}", old.guard, old.operands[0]);
}

std::optional<std::string> split_three_way_choice(const Instruction& old) {
  if (old.operands.size() != 4 || !old.opcode.ends_with(".f32") || old.opcode.find(".abs") != std::string::npos)
    return std::nullopt;
  const auto& operands = old.operands;
  return fmt::format("{{ .reg .f32 %first_; {0} %first_, {1}, {2}; {3} {0} {4}, %first_, {5}; }}", old.opcode,
                     operands[1], operands[2], old.guard, operands[0], operands[3]);
}

struct Rewrite {
  std::string_view mark;  ///< A part of the opcode
  int native_from;
  std::optional<std::string> (*apply)(const Instruction&);
};

constexpr auto ptx_rewrites = std::to_array<Rewrite>({
    {".f32x2", 100, split_packed_arithmetic},
    {"max.", 100, split_three_way_choice},
    {"min.", 100, split_three_way_choice},
});

bool is_in_line_comment(std::string_view ptx, std::size_t at) {
  const auto line = ptx.rfind('\n', at) + 1;
  return ptx.substr(line, at - line).find("//") != std::string_view::npos;
}

std::string apply_rewrite(std::string_view ptx, const Rewrite& rewrite) {
  constexpr std::string_view before_word = " \t\r\n;{}";
  std::string text;
  std::size_t done = 0;
  for (auto at = ptx.find(rewrite.mark); at != std::string_view::npos;
       at = ptx.find(rewrite.mark, std::max(at + 1, done))) {
    auto start = ptx.find_last_of(before_word, at) + 1;
    const auto opcode_end = ptx.find_first_of(ptx_spaces, at);
    const auto end = ptx.find(';', at);
    if (end == std::string_view::npos || opcode_end > end || start <= done || is_in_line_comment(ptx, at)) continue;
    Instruction old{"", std::string(ptx.substr(start, opcode_end - start)),
                    split(ptx.substr(opcode_end, end - opcode_end), ",")};
    const auto guard = ptx.find_last_of(before_word, ptx.find_last_not_of(ptx_spaces, start - 1)) + 1;
    if (guard >= done && ptx[guard] == '@') {
      old.guard = trim(ptx.substr(guard, start - guard));
      start = guard;
    }
    if (const auto replacement = rewrite.apply(old)) {
      text.append(ptx.substr(done, start - done)).append(*replacement);
      done = end + 1;
    }
  }
  return text.append(ptx.substr(done));
}

}  // namespace

std::optional<std::string> find_foreign_instruction(std::string_view ptx, int sm) {
  struct Hardware {
    std::string_view mark;
    std::string_view name;
    int first_sm;
    int last_sm;
  };
  constexpr int any_later = 9999;
  static constexpr auto hardware = std::to_array<Hardware>({
      {"tcgen05.", "tcgen05", 100, 119},
      {"wgmma.", "wgmma", 90, 90},
      {".block_scale", "block-scaled mma", 100, any_later},
      {".kind::f8f6f4", "mma on 4-bit and 6-bit numbers", 100, any_later},
      {"clusterlaunchcontrol.", "clusterlaunchcontrol", 100, any_later},
      {"cp.async.bulk", "cp.async.bulk", 90, any_later},
  });
  for (const auto& each : hardware) {
    if (sm >= each.first_sm && sm <= each.last_sm) continue;
    for (auto at = ptx.find(each.mark); at != std::string_view::npos; at = ptx.find(each.mark, at + 1)) {
      // A file's name may hold the word too.
      const auto word = ptx.substr(ptx.find_last_of(" \t\n;{\"", at) + 1);
      const bool is_opcode = word.starts_with(each.mark) || word.starts_with("mma.");
      if (is_opcode && *(word.data() - 1) != '"' && !is_in_line_comment(ptx, at)) return std::string(each.name);
    }
  }
  return std::nullopt;
}

ImageName widest_ptx_target(int sm) { return {ImageKind::ptx, sm, sm >= 90 ? Suffix::specific : Suffix::none}; }

std::string retarget_ptx(std::string_view ptx, int sm) {
  std::string text(ptx.substr(0, ptx.find('\0')));
  auto target = text.find(".target");
  while (target != std::string::npos && is_in_line_comment(text, target)) target = text.find(".target", target + 1);
  if (const auto name = text.find("sm_", target); name != std::string::npos) {
    const auto wanted = ImageName{ImageKind::cubin, sm, widest_ptx_target(sm).suffix}.text();
    text.replace(name, text.find_first_of(" \t\r\n,", name) - name, wanted);
  }
  for (const auto& rewrite : ptx_rewrites) {
    if (sm < rewrite.native_from) text = apply_rewrite(text, rewrite);
  }
  return text;
}

}  // namespace cuda_portable
