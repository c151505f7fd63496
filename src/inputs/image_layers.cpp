// Layers are read from the top down, so that a file which a later layer replaced or deleted is never judged.
#include <algorithm>
#include <future>
#include <map>
#include <unordered_set>

#include "inputs/container_image.hpp"
#include "support/paths.hpp"
#include "support/sha256.hpp"

namespace cuda_portable {
namespace {

std::string path_in_image(const std::string& name) { return normal_path("/" + name); }

/// What layers hide of those below them.
class LayerCover {
 public:
  /// False for a whiteout, which is no file of its own.
  bool add(const std::string& path, MemberKind kind) {
    constexpr std::string_view whiteout = ".wh.";
    const auto slash = path.rfind('/');
    const auto name = path.substr(slash + 1);
    if (name == ".wh..wh..opq") {
      emptied_.insert(path.substr(0, slash));
      return false;
    }
    const bool is_whiteout = name.starts_with(whiteout);
    const auto hidden = is_whiteout ? path.substr(0, slash + 1) + name.substr(whiteout.size()) : path;
    replaced_.insert(hidden);
    if (is_whiteout || kind != MemberKind::folder) emptied_.insert(hidden);
    return !is_whiteout;
  }

  [[nodiscard]] bool hides(const std::string& path) const {
    for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
      if (emptied_.contains(path.substr(0, slash))) return true;
    }
    return replaced_.contains(path);
  }

  void take(LayerCover& other) {
    replaced_.merge(other.replaced_);
    emptied_.merge(other.emptied_);
  }

 private:
  std::unordered_set<std::string> replaced_;
  std::unordered_set<std::string> emptied_;
};

/// `rename` gives the path that a member is to be read under, or nothing to pass it over.
void read_layer(const Region& layer, UnpackBudget& budget, const PackageVisitor& visitor,
                const std::function<std::optional<std::string>(const Member&)>& rename) {
  const auto start = layer.read_at_most(0, 1024);
  if (start.empty()) throw InputError("one of the image's layers is an empty file");
  if (start.find_first_not_of('\0') == std::string::npos) return;
  if (start.starts_with("PK\x03\x04") || !starts_with_package(start))
    throw InputError("one of the image's layers is no tar archive, plain or compressed");
  std::optional<std::string> path;
  read_package(layer, budget,
               {[&](const Member& member) { return (path = rename(member)).has_value(); },
                [&](const std::string& /*name*/, std::string_view first) { return visitor.wants(*path, first); },
                [&](const std::string& /*name*/, const Region& contents) { visitor.visit(*path, contents); },
                [&](const std::string& /*name*/, const std::string& cause) { visitor.report_damage(*path, cause); },
                false, true});
}

bool matches_checksum(const Layer& layer) {
  constexpr std::uint64_t step = 1U << 20U;
  Sha256 hash;
  for (std::uint64_t at = 0; at < layer.bytes.size() && !layer.sha256.empty(); at += step)
    hash.add(layer.bytes.read_at_most(at, step));
  return layer.sha256.empty() || std::move(hash).finish() == layer.sha256;
}

}  // namespace

void read_image(const ContainerImage& image, UnpackBudget& budget, const PackageVisitor& visitor) {
  LayerCover above;
  // A hard link keeps the bytes of a file that a later layer deletes, as conda's links out of its cache do. They are
  // under the old name, in the link's own layer or one below it.
  std::multimap<std::string, std::string> heirs;
  for (auto left = image.layers.size(); left > 0; --left) {
    const auto& layer = image.layers[left - 1];
    auto is_whole = std::async(std::launch::async, matches_checksum, std::cref(layer));
    LayerCover own;
    std::unordered_set<std::string> hidden_files;
    read_layer(layer.bytes, budget, visitor, [&](Member member) -> std::optional<std::string> {
      member.name = path_in_image(member.name);
      if (member.kind == MemberKind::hard_link) member.target = path_in_image(member.target);
      if (!own.add(member.name, member.kind)) return std::nullopt;
      if (above.hides(member.name)) {
        if (member.kind == MemberKind::file) hidden_files.insert(member.name);
      } else if (member.kind == MemberKind::hard_link && above.hides(member.target)) {
        heirs.emplace(member.target, member.name);
      } else if (visitor.admits(member)) {
        return member.name;
      }
      return std::nullopt;
    });
    if (std::any_of(heirs.begin(), heirs.end(), [&](const auto& heir) { return hidden_files.contains(heir.first); })) {
      read_layer(layer.bytes, budget, visitor, [&](const Member& member) -> std::optional<std::string> {
        const auto old_name = path_in_image(member.name);
        std::optional<std::string> first;
        for (auto [heir, end] = heirs.equal_range(old_name); heir != end && member.kind == MemberKind::file; ++heir) {
          const auto kind = first ? MemberKind::hard_link : MemberKind::file;
          if (visitor.admits({heir->second, kind, member.size, first.value_or("")}) && !first) first = heir->second;
        }
        if (member.kind == MemberKind::file) heirs.erase(old_name);
        return first;
      });
    }
    if (!is_whole.get()) throw InputError("the image's layer {} does not match its checksum", layer.name);
    above.take(own);
  }
}

}  // namespace cuda_portable
