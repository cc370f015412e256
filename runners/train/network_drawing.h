#pragma once

#include <string>

#include "models/graph.h"
#include "probes/diff/diff.h"

namespace mlcomply::runners {

// Draws the network for Graphviz, with the differences marked. Only the model's own names appear in it.
std::string DrawNetwork(const models::Graph& graph, const DiffReport& report);

}  // namespace mlcomply::runners
