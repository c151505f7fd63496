// All that the reports of `supports` show.
#pragma once

#include "assess/package_wording.hpp"
#include "shipped/baseline.hpp"
#include "shipped/unused_code.hpp"

namespace cuda_portable {

/// Holds pointers into its own packages, so it stays where it was made.
class SupportReport {
 public:
  struct Settings {
    bool verbose = false;
    bool lists_known_gpus = false;  ///< No GPU was named, so one that is not supported is no error
    bool is_unseen = false;         ///< Something that may hold GPU code was not read
    std::vector<Version> grid_drivers{};
  };

  SupportReport(std::vector<Package> packages, const std::vector<Gpu>& gpus, const Settings& settings,
                Baseline& baseline);
  SupportReport(const SupportReport&) = delete;
  SupportReport& operator=(const SupportReport&) = delete;

  [[nodiscard]] const std::vector<Package>& packages() const { return packages_; }
  [[nodiscard]] const std::vector<GpuSupport>& rows() const { return rows_; }
  [[nodiscard]] const std::vector<Version>& grid_drivers() const { return settings_.grid_drivers; }
  [[nodiscard]] bool lists_known_gpus() const { return settings_.lists_known_gpus; }

  /// "Runs on A100 and H100, from driver 580.65.06. Not on V100."
  [[nodiscard]] std::string answer() const;
  /// Each cause once, the gravest first; of one package, or of all.
  [[nodiscard]] std::vector<Finding> causes(const Package* only = nullptr) const;
  /// One for each file and cause.
  [[nodiscard]] std::vector<Finding> findings(std::size_t row, std::size_t package) const;
  [[nodiscard]] bool passes() const;
  /// What kept it from passing shows that no older release would do better.
  [[nodiscard]] bool predates_a_gpu() const;

 private:
  [[nodiscard]] Finding word(const std::vector<PackageShortfall>& alike, bool verbose) const;
  [[nodiscard]] bool runs_somewhere() const;

  std::vector<Package> packages_;
  std::vector<GpuSupport> rows_;
  Settings settings_;
  std::vector<PackageShortfall> shortfalls_;  ///< But for those that the baseline accepts
};

}  // namespace cuda_portable
