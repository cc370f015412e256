// Which of the runs in jobs' outputs count toward a result.
#pragma once

#include <vector>

#include "compliance/submission/assembly.h"
#include "compliance/training/score/run.h"

namespace mlcomply::compliance {

// Whether they are copies of one run, of which either may lack records.
bool IsSameRun(const Run& a, const Run& b);

// Leaves out the runs that never started, those that may still be running, and all but the best copy of each.
// A run that started and died stays, since the rules count it. The rest keep their order.
void KeepCountedRuns(std::vector<Run>& runs, std::vector<LeftOut>& left_out);

}  // namespace mlcomply::compliance
