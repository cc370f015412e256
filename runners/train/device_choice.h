#pragma once

#include <string>

#include "base/status.h"
#include "runners/backends/cuda/cuda_backend.h"

namespace mlcomply::runners {

struct DeviceChoice {
  bool gpu;
  std::string why_not_gpu;  // It is set where "auto" fell back on the CPU.
};

// `name` is "auto", "cpu" or "cuda". Throws an Error if a GPU is demanded and none works.
inline DeviceChoice ChooseDevice(const std::string& name, Precision precision = Precision::kFp32) {
  if (name == "cpu") return {false, ""};
  if (name != "auto" && name != "cuda")
    throw Error("unknown device '" + name + "'; choose auto, cpu or cuda");
  std::string why = WhyNoGpu(precision);
  if (name == "cuda" && !why.empty())
    throw Error("cannot use --device cuda: " + why + "; or use --device cpu");
  return {why.empty(), why};
}

}  // namespace mlcomply::runners
