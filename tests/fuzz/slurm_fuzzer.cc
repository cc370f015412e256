#include "compliance/live/cluster/slurm.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  mlcomply::compliance::ParseQueue({data, size});
  mlcomply::compliance::ParseSubmission({data, size});
  return 0;
}
