#pragma once

#include <span>

#include "runners/executor/backend.h"

namespace mlcomply::runners {

// A fused node, ready to run on a device whose activations are of type Element.
template <class Element>
class LayerOf {
 public:
  LayerOf() = default;
  LayerOf(const LayerOf&) = delete;
  LayerOf& operator=(const LayerOf&) = delete;
  virtual ~LayerOf() = default;

  virtual void Forward(Mode mode) = 0;

  // After Forward, a fused layer writes its first node's output, or that plus the addend.
  virtual void Recompute(bool /*with_addend*/, Element* /*output*/) {}

  // Returns how many parts of its output's gradient the layer can add up on its own way through them.
  virtual size_t MaxGradientParts() const { return 1; }

  // It is called once for each layer, last layer first. It takes over the borrowed `parts`, and adds
  // buffers to its inputs' gradients.
  virtual void PlanBackward(std::span<Element* const> parts) = 0;

  // Overwrites the parameters' gradients, and may overwrite `parts`.
  virtual void Backward() = 0;
};

// An observer sees values plus more, zeroed where `mask` is not positive. Those two may be null.
template <class Element>
struct Inspection {
  const Element* values;
  const Element* more = nullptr;
  const Element* mask = nullptr;
  bool is_gradient = false;
};

// The buffers of a batch norm's backward pass, which gathers `parts` into the first. That one is the
// addend's gradient too, so it is handed on and not copied. Returns where the input's gradient goes.
template <class Workspace, class Element, class Activation>
Element* PlanFusedGradients(Workspace& workspace, std::span<Element* const> parts, Activation& input,
                            Activation* addend) {
  if (parts.size() > 1) workspace.pool().Release(parts[1]);
  if (addend == nullptr) return input.gradients.emplace_back(parts[0]);
  addend->gradients.push_back(parts[0]);
  return workspace.AddGradient(input);
}

}  // namespace mlcomply::runners
