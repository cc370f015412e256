// Decides which runs go into one result's folder.
#pragma once

#include <string>
#include <vector>

#include "compliance/training/jobs/job_outputs.h"

namespace mlcomply::compliance {

struct PlacedRun {
  Run run;
  std::string path;
  bool is_new;
};

struct Placement {
  std::vector<PlacedRun> runs{};
  std::vector<LeftOut> left_out{};
  std::vector<Finding> findings{};
};

struct PlacementOptions {
  bool all_runs;    // As in weak scaling, there is no limit on their number.
  bool one_system;  // The user vouches that the runs are of one machine.
};

// Chooses among the `offered` runs and those that the folder holds, and writes nothing. The checker has one
// ruleset. Throws an Error if the runs seem to be of two machines.
Placement PlanPlacement(const Checker& checker, const std::string& folder, const Benchmark& benchmark,
                        std::vector<Run> offered, PlacementOptions options);

}  // namespace mlcomply::compliance
