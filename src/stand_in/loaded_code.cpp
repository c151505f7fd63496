#include "stand_in/loaded_code.hpp"

#include <algorithm>
#include <fstream>

#include "support/error.hpp"

namespace cuda_portable {
namespace {

std::string key_of_part(const std::string& bytes) {
  return fmt::format("{}-{:x}", bytes.size(), std::hash<std::string>()(bytes));
}

bool holds_symbol(const DeviceCode& code, const std::string& symbol) {
  const auto containers = code.binary().containers();
  return std::any_of(containers.begin(), containers.end(), [&](const Container* container) {
    const auto& names = code.kernel_names(*container);
    return names && std::binary_search(names->begin(), names->end(), symbol);
  });
}

}  // namespace

int LoadedCode::add(std::vector<std::string> parts) {
  std::string key;
  for (const auto& part : parts) key += key_of_part(part);
  if (const auto known = loads_by_key_.find(key); known != loads_by_key_.end()) return known->second;
  std::error_code absent;
  const bool was_linked_here = parts.size() == 1 && fs::exists(cache_ / "linked" / key, absent);
  LoadedPiece piece{read_given_code(std::move(parts)), {.fidelity = Fidelity::rehearsed}};
  if (!was_linked_here) piece.choice = choose_code(*piece.code, pretended_, real_);
  pieces_.push_back(std::move(piece));
  return loads_by_key_[key] = static_cast<int>(pieces_.size());
}

void LoadedCode::remember_link_output(const std::string& cubin) const {
  // On disk, since a program may keep the cubin in its own cache for the next run.
  fs::create_directories(cache_ / "linked");
  const std::ofstream mark(cache_ / "linked" / key_of_part(cubin));
}

const LoadedPiece* LoadedCode::find(int load) const {
  return load < 1 || static_cast<std::size_t>(load) > pieces_.size() ? nullptr
                                                                     : &pieces_[static_cast<std::size_t>(load - 1)];
}

bool LoadedCode::has_kernel_starting_with(const std::string& start) const {
  for (const auto& piece : pieces_) {
    for (const auto* container : piece.code->binary().containers()) {
      const auto names = piece.code->kernel_names(*container).value_or(KernelNames());
      const auto next = std::lower_bound(names.begin(), names.end(), start);
      if (next != names.end() && next->starts_with(start)) return true;
    }
  }
  return false;
}

audit::KernelAnswer LoadedCode::describe_kernel(int load, const std::string& symbol) const {
  for (auto each = static_cast<int>(pieces_.size()); load == 0 && each > 0; --each) {
    const auto& piece = *find(each);
    // A name alone does not prove that a kernel is the one which that GPU lacks.
    if (piece.choice.fidelity != Fidelity::refused && holds_symbol(*piece.code, symbol)) load = each;
  }
  const auto* piece = find(load);
  if (piece == nullptr) return {};
  const auto& choice = piece->choice;
  const bool is_cubin = choice.theirs != nullptr && choice.theirs->name.kind == ImageKind::cubin;
  audit::KernelAnswer answer{.load = load,
                             .error = choice.error,
                             .cubin_sm = is_cubin ? choice.theirs->name.sm : pretended_.sm,
                             .ptx_sm = choice.is_retargeted ? choice.ours->name.sm : 0,
                             .is_rehearsed = choice.fidelity == Fidelity::rehearsed};
  // Host code may size a launch by the code that really runs, so another pass's figures say nothing about it.
  if (const auto* kernel =
          is_cubin && answer.is_rehearsed ? find_kernel_in(*piece->code, choice.theirs, symbol) : nullptr) {
    answer.registers = static_cast<int>(kernel->registers);
    answer.launch_bound = static_cast<int>(kernel->max_threads);
  }
  return answer;
}

const Kernel* find_kernel_in(const DeviceCode& code, const Image* image, const std::string& symbol) {
  if (image == nullptr || !image->is_readable()) return nullptr;
  const auto& kernels = code.symbols(*image).kernels;
  const auto found =
      std::find_if(kernels.begin(), kernels.end(), [&](const Kernel& each) { return each.symbol == symbol; });
  return found == kernels.end() ? nullptr : &*found;
}

}  // namespace cuda_portable
