#pragma once

#include <string>

#include "compliance/diff/diff.h"
#include "models/graph.h"

namespace mlcomply::runners {

// For Graphviz, with the differences marked. Only the model's own names appear in it.
std::string DrawNetwork(const models::Graph& graph, const compliance::DiffReport& report);

}  // namespace mlcomply::runners
