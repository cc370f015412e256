// Replays a saved model on the CPU, and finds the first tensor on which a dump or the GPU differs from that.
#pragma once

#include <string>

#include "probes/diff/diff.h"

namespace mlcomply::runners {

struct DivergeOptions {
  std::string model_dir{};
  std::string tensor_file{};  // It may be any dump. Without one, the GPU is compared.
  // It is a .npy file, or numbers as text. Without one, the image is all ones.
  std::string input_file{};
  bool training = false;             // Batch norm uses the batch's statistics.
  std::string tensor_output_file{};  // It gets the CPU's tensors as text.
  int64_t tensor_output_length = -1;
  DiffOptions diff{};
};

struct Divergence {
  DiffReport report;
  std::string dot;  // It draws the network for Graphviz, with the differences marked.
};

// Throws an Error.
Divergence Diverge(const DivergeOptions& options);

}  // namespace mlcomply::runners
