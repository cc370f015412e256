// Residual networks (He et al., 2015). Parameters have the names that torchvision gives them.
#pragma once

#include "models/graph.h"

namespace mlcomply::models {

// It takes 224x224 colour images of 1,000 classes. In v1.5 a block's 3x3 convolution has the stride.
Graph ResNet50V15();

// A ResNet-8 of width 16, for 28x28 grey images of 10 classes.
Graph FashionResNet();

// The first three stages of ResNet-34, the third without its stride, as SSD300 has them.
NodeId AddResNet34Backbone(Graph& graph);

}  // namespace mlcomply::models
