#pragma once

#include <map>
#include <string>

#include "models/graph.h"
#include "runners/executor/plan.h"
#include "runners/executor/tensor_observer.h"

namespace mlcomply::runners {

inline std::string GradientName(const std::string& name) { return name + ".grad"; }

// The tensors of a step that an observer asks for.
class ObservedTensors {
 public:
  // Without an observer there are none. Throws an Error for a pattern that matches no operator.
  ObservedTensors(const models::Graph& graph, const TensorObserver* observer);

  // Adds a probe if that tensor is asked for.
  void Add(Plan& plan, const std::string& name, const std::function<TensorView()>& view) const;

 private:
  const TensorObserver* observer_;
  std::map<std::string, TensorOrigin> wanted_;
};

}  // namespace mlcomply::runners
