#pragma once

#include <memory>

#include "runners/executor/ranks/ranks.h"

namespace mlcomply::runners {

// The job that mpirun or srun has started, for one call in a process. Without a launcher, MPI is left alone.
// Throws an Error.
std::unique_ptr<Ranks> JoinJob(double timeout_seconds);

}  // namespace mlcomply::runners
