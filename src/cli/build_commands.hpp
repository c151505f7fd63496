#pragma once

#include "cli/commands.hpp"

namespace cuda_portable {

struct BuildOptions {
  FleetChoice fleet;
  std::string ptx;
  bool only_verifies = false;
  std::vector<SourceScope> sources;
  fs::path project_file;
  std::vector<std::string> command;
};

struct VerifyOptions {
  std::string plan;
  bool after_build = false;
  std::string freeze_to;
  std::string recheck;
};

struct PtxasOptions {
  std::vector<std::string> paths;
  std::string plan;
  std::string ptxas;
  bool estimate = false;
};

struct ResourcesOptions {};

struct WithGpuOptions {
  bool require_gpu = false;
  bool all_gpus = false;
  std::vector<std::string> command;
};

int build_command(const BuildOptions& options);
int verify_command(const VerifyOptions& options);
int ptxas_command(const PtxasOptions& options);
int resources_command(const ResourcesOptions& options);
int with_gpu_command(const WithGpuOptions& options);

}  // namespace cuda_portable
