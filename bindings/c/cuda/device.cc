#include <memory>

#include "bindings/c/boundary.h"
#include "bindings/c/cuda/scoped_device.h"
#include "logger/cuda/device_calls.h"
#include "logger/cuda/kernels.h"
#include "logger/cuda/launch.h"
#include "logger/cuda/log_deferred.h"
#include "probes/cuda/on_stream.h"

using namespace mlcomply;
using namespace mlcomply::bindings;

namespace {

internal::DeviceScalarType TypeOf(int32_t family, int32_t bits) {
  using Family = internal::DeviceScalarType::Family;
  const auto bytes = static_cast<uint8_t>(bits / 8);
  const bool wide = bits == 16 || bits == 32 || bits == 64;
  if (family == MLCOMPLY_SIGNED && (wide || bits == 8)) return {Family::kSigned, bytes};
  if (family == MLCOMPLY_UNSIGNED && (wide || bits == 8)) return {Family::kUnsigned, bytes};
  if (family == MLCOMPLY_REAL && wide) return {Family::kReal, bytes};
  if (family == MLCOMPLY_BFLOAT && bits == 16) return {Family::kBfloat16, bytes};
  throw Error("a device value is an integer of 8 to 64 bits, a real of 16 to 64, or a bfloat16");
}

}  // namespace

Status mlcomply::bindings::WithDevice(int32_t device, const std::function<Status()>& work) {
  const ScopedDevice current(device);
  return work();
}

TensorView mlcomply::bindings::OnCurrentDevice(const TensorView& tensor, void* stream) {
  return OnStream(tensor, static_cast<cudaStream_t>(stream));
}

// The launch itself fails where the library holds no code for the GPU, so nothing is waited for.
void mlcomply::bindings::RequireKernels() {
  const internal::RelaxedCapture relaxed;
  cudaStream_t stream = nullptr;
  internal::CheckCuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  const std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> owner(stream, cudaStreamDestroy);
  // On a step that it skips, the kernel touches no memory.
  internal::RecordValue idle{};
  idle.every_n = 2;
  idle.known_step = 1;
  internal::CheckCuda(internal::LaunchKernel(stream, 1, idle), "launch the log's kernel");
}

int mlcomply_log_device(const mlcomply_site* site, const void* source, int32_t family, int32_t bits,
                        int32_t device, void* stream, int64_t step, int64_t every_n) {
  return Logged([&] {
    const internal::DeferredCall call{Required(site, "the site").tag,
                                      source,
                                      TypeOf(family, bits),
                                      static_cast<cudaStream_t>(stream),
                                      every_n,
                                      nullptr,
                                      site->place,
                                      step};
    if (step >= 0 && every_n > 0 && step % every_n != 0) return Status();
    const ScopedDevice current(device);
    return internal::LogDeviceValue(call);
  });
}
