#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fleet/presets.hpp"
#include "report/json_report.hpp"
#include "verify/subject.hpp"

namespace cuda_portable {

enum ExitCode : int { exit_fine = 0, exit_finding = 1, exit_bad_input = 2, exit_cannot_test = 77 };

struct InspectOptions {
  std::vector<std::string> paths;
  bool kernels = false;
  bool json = false;
};

/// The GPUs of --gpu and of --preset together.
struct FleetChoice {
  std::vector<std::string> gpus;
  std::optional<std::string> driver;
  std::string preset;
  std::string presets_file;

  [[nodiscard]] PresetSettings settings() const;
};

struct FleetOptions {
  std::vector<std::string> paths;
  std::vector<std::string> mappings;
  std::string name = "fleet";
  std::string output;
  bool force = false;
  bool json = false;
};

struct PlanOptions {
  FleetChoice fleet;
  std::string ptx;
  std::string format = "nvcc";
  std::string nvcc;
};

struct DoctorOptions {
  std::string path;
  std::string kernel_info = "/proc/driver/nvidia";
};

struct CheckOptions {
  std::vector<std::string> paths;
  FleetChoice fleet;
  std::optional<std::string> forward_compat;
  CheckPolicy policy;
  bool json = false;
};

struct VerifyOptions {
  std::string plan;
  bool after_build = false;
  std::string freeze_to;
};

/// For load, run and ptxas. The code under test is the plan's, or else that of `paths`.
struct TestOptions {
  std::vector<std::string> paths;
  std::string plan;
  bool jit = false;
  std::optional<std::string> as;
  std::optional<double> timeout_seconds;
  std::vector<std::string> command;
  std::string ptxas;
};

int inspect_command(const InspectOptions& options);
int check_command(const CheckOptions& options);
int verify_command(const VerifyOptions& options);
int load_command(const TestOptions& options);
int run_command(const TestOptions& options);
int ptxas_command(const TestOptions& options);
int resources_command();
int fleet_command(const FleetOptions& options);
int plan_command(const PlanOptions& options);
int doctor_command(const DoctorOptions& options);

/// Visits each file. One that cannot be read is reported on standard error and does not hide the others.
std::vector<UnreadableFile> for_each_binary(const std::vector<std::string>& paths,
                                            const std::function<void(const DeviceCode&)>& visit);
Subject open_subject(const TestOptions& options);
int print_findings(const std::vector<Finding>& findings);

}  // namespace cuda_portable
