#include "bindings/c/boundary.h"

int mlcomply_log_device(const mlcomply_site* /*site*/, const void* /*source*/, int32_t /*family*/,
                        int32_t /*bits*/, int32_t /*device*/, void* /*stream*/, int64_t /*step*/,
                        int64_t /*every_n*/) {
  if (!mlcomply::LoggingEnabled()) return MLCOMPLY_OK;
  return mlcomply::bindings::Fail(
      "a device value is not logged: this library was built without CUDA; use libmlcomply_cuda, or build "
      "with the CUDA toolkit");
}
