#include "bindings/c/boundary.h"

namespace {

[[noreturn]] void Refuse() {
  throw mlcomply::Error(
      "this library was built without CUDA; use libmlcomply_cuda, or build with the CUDA toolkit");
}

}  // namespace

mlcomply::Status mlcomply::bindings::WithDevice(int32_t /*device*/, const std::function<Status()>& /*work*/) {
  Refuse();
}

mlcomply::TensorView mlcomply::bindings::OnCurrentDevice(const TensorView& /*tensor*/, void* /*stream*/) {
  Refuse();
}

void mlcomply::bindings::RequireKernels() { Refuse(); }

int mlcomply_log_device(const mlcomply_site* /*site*/, const void* /*source*/, int32_t /*family*/,
                        int32_t /*bits*/, int32_t /*device*/, void* /*stream*/, int64_t /*step*/,
                        int64_t /*every_n*/) {
  return mlcomply::bindings::Logged([]() -> mlcomply::Status { Refuse(); });
}
