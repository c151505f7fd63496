// A plan against its drivers, before anything is compiled.
#pragma once

#include "findings/finding.hpp"
#include "planning/planner.hpp"

namespace cuda_portable {

std::vector<Finding> judge_plan(const BuildPlan& plan);
/// What each GPU will run, and the driver that this needs.
std::string plan_table(const BuildPlan& plan);

}  // namespace cuda_portable
