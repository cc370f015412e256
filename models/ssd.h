#pragma once

#include "models/graph.h"

namespace mlcomply::models {

// SSD300 (Liu et al., 2016) with the sizes of MLPerf's reference: a ResNet-34 backbone, 8,732 default boxes,
// and COCO's 80 classes and the background.
Graph Ssd300();

// Whether the parameter of that name is one that torchvision's ResNet-34 has too.
bool InSsdBackbone(const Parameter& parameter);

}  // namespace mlcomply::models
