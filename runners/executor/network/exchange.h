#pragma once

#include "models/graph.h"

namespace mlcomply::runners {

// Replaces gradients by their mean over the ranks, while the backward pass goes on.
class Exchange {
 public:
  Exchange() = default;
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  virtual ~Exchange() = default;

  // Starts the exchange of the parameters from `first` up to `end`. A step's calls cover all, from the last
  // to the first.
  virtual void Start(models::ParameterId first, models::ParameterId end) = 0;
  virtual void Advance() {}
  // After it the running statistics, the loss and the accuracy are means too.
  virtual void Finish() = 0;
};

}  // namespace mlcomply::runners
