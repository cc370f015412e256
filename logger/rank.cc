#include "logger/rank.h"

#include <charconv>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

namespace mlcomply {

int Rank() {
  // The innermost launcher first: torchrun may run under mpirun, and either under srun.
  for (const char* name : {"RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID"}) {
    const char* text = std::getenv(name);
    if (text == nullptr) continue;
    int rank = 0;
    const auto [end, error] = std::from_chars(text, text + std::strlen(text), rank);
    if (error == std::errc() && *end == '\0' && rank >= 0) return rank;
  }
  return 0;
}

}  // namespace mlcomply
