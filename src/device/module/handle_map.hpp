// A map from the driver's handles and addresses that needs no heap. Hold the StateLock while using one.
#pragma once

#include <cstdint>
#include <optional>

#include "device/module/session.hpp"

namespace cuda_portable::audit {

template <typename Value>
class HandleMap {
 public:
  [[nodiscard]] std::optional<Value> find(const void* key) const {
    if (used_ == 0 || key == nullptr) return std::nullopt;
    const auto& slot = slots_[index_of(key)];
    return slot.key == nullptr ? std::nullopt : std::optional(slot.value);
  }

  /// False if there is no memory for it.
  bool set(const void* key, const Value& value) {
    if (key == nullptr || (used_ >= size_ / 2 && !grow())) return false;
    auto& slot = slots_[index_of(key)];
    if (slot.key == nullptr) ++used_;
    slot = {key, value};
    return true;
  }

  std::optional<Value> take(const void* key) {
    const auto value = find(key);
    if (!value) return value;
    auto index = index_of(key);
    slots_[index].key = nullptr;
    --used_;
    // The entries after it may have been pushed past their own places.
    while (slots_[index = (index + 1) % size_].key != nullptr) {
      const auto moved = slots_[index];
      slots_[index].key = nullptr;
      slots_[index_of(moved.key)] = moved;
    }
    return value;
  }

 private:
  struct Slot {
    const void* key;
    Value value;
  };

  [[nodiscard]] std::size_t index_of(const void* key) const {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    auto index = (reinterpret_cast<std::uintptr_t>(key) * golden_ratio >> 32U) % size_;
    while (slots_[index].key != nullptr && slots_[index].key != key) index = (index + 1) % size_;
    return index;
  }

  bool grow() {
    const std::span old(slots_, size_);
    const auto size = std::max<std::size_t>(size_ * 2, 256);
    auto* slots = reinterpret_cast<Slot*>(map_memory(size * sizeof(Slot)));
    if (slots == nullptr) return false;
    slots_ = slots;
    size_ = size;
    for (const auto& slot : old) {
      if (slot.key != nullptr) slots_[index_of(slot.key)] = slot;
    }
    unmap({reinterpret_cast<const char*>(old.data()), old.size_bytes()});
    return true;
  }

  Slot* slots_ = nullptr;
  std::size_t size_ = 0;
  std::size_t used_ = 0;
};

}  // namespace cuda_portable::audit
