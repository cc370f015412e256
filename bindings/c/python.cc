#include "bindings/c/python.h"

#include "bindings/c/boundary.h"
#include "logger/tags/registry.h"

using namespace mlcomply;
using namespace mlcomply::bindings;

int mlcomply_python_log_line(const char* line) {
  std::optional<Status> status = LogFinishedLine(line);
  return status ? Guarded([&] { return std::move(*status); }) : MLCOMPLY_PYTHON_NOT_TAKEN;
}

int32_t mlcomply_python_is_behind() { return LogIsBehind() ? 1 : 0; }

void mlcomply_python_limit_wait_at_close() { LimitWaitAtClose(); }

int mlcomply_python_fail(const char* cause) {
  return Guarded([&] { return FailLog(cause); });
}

int mlcomply_python_check_device(int32_t device) {
  return Guarded([&] {
    return WithDevice(device, [] {
      RequireKernels();
      return Status();
    });
  });
}

int32_t mlcomply_python_kind_of(const char* key) {
  const TagInfo* tag = FindTag(key, LineFormat::kMllog);
  return MLCOMPLY_POINT + static_cast<int32_t>(tag != nullptr ? tag->kind : Kind::kPoint);
}
