#include "logger/rank.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <limits>
#include <optional>

#include "base/text/strings.h"

namespace mlcomply {
namespace {

// Returns the count in the first of these variables that holds one.
std::optional<int> FirstCount(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* text = std::getenv(name);
    if (text == nullptr) continue;
    if (const std::optional<int> count = ParseNumber<int>(text); count && *count >= 0) return count;
  }
  return std::nullopt;
}

}  // namespace

// The innermost launcher decides: torchrun may run under mpirun, and either under srun.
int Rank() {
  // Lightning numbers its workers only by LOCAL_RANK. They inherit every other variable from the process that
  // started them, so a 0 there does not make a worker rank 0.
  const int local = FirstCount({"LOCAL_RANK"}).value_or(0);
  if (const std::optional<int> rank = FirstCount({"RANK"})) return *rank != 0 ? *rank : local;
  const int task =
      FirstCount({"OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID"})
          .value_or(0);
  if (task != 0) return task;
  // The first process of each node has no LOCAL_RANK until Lightning's `fit` begins.
  const int64_t node = FirstCount({"GROUP_RANK", "NODE_RANK"}).value_or(0);
  const int64_t per_node = std::max(FirstCount({"LOCAL_WORLD_SIZE"}).value_or(1), 1);
  return static_cast<int>(std::min<int64_t>(node * per_node + local, std::numeric_limits<int>::max()));
}

int WorldSize() {
  return FirstCount({"WORLD_SIZE", "OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_NTASKS"})
      .value_or(1);
}

}  // namespace mlcomply
