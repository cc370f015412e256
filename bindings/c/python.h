// What the Python package calls besides mlcomply.h. The two are shipped together, so these may change in any
// release, and this header is not installed.
#pragma once

#include "bindings/c/mlcomply.h"

extern "C" {

// mlcomply_open for an interruptible guard. With `write_through` it queues nothing.
int mlcomply_python_open(const mlcomply_options* options, int32_t write_through, mlcomply_guard** guard);

// The functions of logger/dynamic.h. A line that must come as a record gives MLCOMPLY_PYTHON_NOT_TAKEN.
enum { MLCOMPLY_PYTHON_NOT_TAKEN = 3 };
int mlcomply_python_log_line(const char* line);
int32_t mlcomply_python_is_behind();
void mlcomply_python_limit_wait_at_close();
int mlcomply_python_fail(const char* cause);

// Fails, without failing the log, if this library cannot read from that GPU: it was built without CUDA, the
// driver is older than its runtime, or it has no code for the GPU. The first call may wait.
int mlcomply_python_check_device(int32_t device);

// What MLCOMPLY_BY_KEY stands for.
int32_t mlcomply_python_kind_of(const char* key);

// PreviewRun, in the manner of mlcomply_plan. The options are usage, ruleset, rules and values.
int mlcomply_python_preview(const char* benchmark, const char* options_json, char** json);
}
