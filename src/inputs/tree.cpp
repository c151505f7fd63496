#include "inputs/tree.hpp"

#include <algorithm>

#include "inputs/links.hpp"
#include "support/paths.hpp"

namespace cuda_portable {

void InputGaps::add(const InputGaps& more) {
  unreadable.insert(unreadable.end(), more.unreadable.begin(), more.unreadable.end());
  not_read.insert(not_read.end(), more.not_read.begin(), more.not_read.end());
}

bool InputGaps::hide_code(bool has_no_gpu_code) const {
  return !unreadable.empty() || std::any_of(not_read.begin(), not_read.end(), [&](const UnreadableFile& each) {
    return has_no_gpu_code || !each.is_data;
  });
}

void Tree::add(const std::string& label, Fate fate) {
  const auto normal = normal_label(label);
  const std::hash<std::string_view> hash;
  const std::scoped_lock guard(lock_);
  auto& known = fates_[hash(normal)];
  known = std::max(known, fate);
  std::string_view folder = normal;
  do {
    folder = folder.substr(0, folder.rfind('/') == std::string_view::npos ? 0 : folder.rfind('/'));
  } while (fates_.try_emplace(hash(folder), Fate::seen).second);
}

void Tree::add_link(const std::string& label, const std::string& destination) {
  auto from = normal_label(label);
  auto to = normal_label(destination);
  const std::scoped_lock guard(lock_);
  if (from != to) links_.try_emplace(std::move(from), std::move(to));
}

void Tree::put_aside(const std::string& label, const std::string& child) {
  const std::scoped_lock guard(lock_);
  aside_[normal_label(label)].insert(child);
}

void Tree::note_source(const std::string& label, std::string_view start) {
  const auto sign = find_source_sign(label, start);
  if (!sign) return;
  const std::scoped_lock guard(lock_);
  source_signs.emplace(label, *sign);
}

void Tree::take_back(const std::string& label) {
  const std::scoped_lock guard(lock_);
  aside_.erase(label);
}

std::optional<std::string> Tree::follow(const std::string& label) const {
  return follow_links(normal_label(label), [&](const std::string& each) {
    const auto link = links_.find(each);
    return link == links_.end() ? std::nullopt : std::optional(link->second);
  });
}

std::optional<Fate> Tree::fate_of(const std::string& label) const {
  const auto file = follow(label);
  const auto known = file ? fates_.find(std::hash<std::string_view>()(*file)) : fates_.end();
  return known == fates_.end() ? std::nullopt : std::optional(known->second);
}

bool Tree::is_aside(const std::string& normal) const { return find_at_or_above(aside_, normal) != aside_.end(); }

std::map<std::string, std::string> Tree::claim_linked_files(const std::string& prefix) {
  std::map<std::string, std::string> claimed;
  if (aside_.empty()) return claimed;
  for (auto link = links_.lower_bound(prefix); link != links_.end() && link->first.starts_with(prefix); ++link) {
    const auto file = is_aside(link->first) ? std::nullopt : follow(link->first);
    if (file && is_aside(*file)) claimed.try_emplace(*file, link->first);
  }
  for (const auto& [file, link] : claimed) {
    links_.erase(link);
    links_[file] = link;
  }
  return claimed;
}

std::vector<std::string> Tree::links_to_binaries() const {
  std::vector<std::string> labels;
  for (const auto& [link, destination] : links_) {
    if (fate_of(link) == Fate::read) labels.push_back(link);
  }
  return labels;
}

const Root* Tree::root_of(const std::string& label) const {
  const auto normal = normal_label(label);
  const auto root = std::find_if(roots.begin(), roots.end(), [&](const Root& each) {
    return !each.is_absent && is_at_or_below(normal, normal_label(each.label));
  });
  return root == roots.end() ? nullptr : &*root;
}

}  // namespace cuda_portable
