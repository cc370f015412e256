#pragma once

#include <map>
#include <string>

#include "models/graph.h"
#include "runners/plan.h"
#include "runners/tap.h"

namespace mlcomply::runners {

inline std::string GradientName(const std::string& name) { return name + ".grad"; }

// The tensors of a step that a tap asks for.
class TapPoints {
 public:
  // Without a tap there are none. Throws an Error for a pattern that matches no operator.
  TapPoints(const models::Graph& graph, const Tap* tap);

  // Adds a probe if that tensor is asked for.
  void Add(Plan& plan, const std::string& name, const std::function<TensorView()>& view) const;

 private:
  const Tap* tap_;
  std::map<std::string, TensorOrigin> wanted_;
};

}  // namespace mlcomply::runners
