"""PyTorch twins of the built-in models, with the same parameter names."""

import torch
import torchvision
from torch import nn


class FashionResNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(1, 16, 3, padding=1, bias=False)
        self.bn1 = nn.BatchNorm2d(16)
        self.relu = nn.ReLU(inplace=True)
        self.layer1 = _stage(16, 16, stride=1)
        self.layer2 = _stage(16, 32, stride=2)
        self.layer3 = _stage(32, 64, stride=2)
        self.fc = nn.Linear(64, 10)

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        features = self.relu(self.bn1(self.conv1(images)))
        features = self.layer3(self.layer2(self.layer1(features)))
        logits: torch.Tensor = self.fc(features.mean(dim=(2, 3)))
        return logits


def _stage(inputs: int, outputs: int, stride: int) -> nn.Module:
    projection = None
    if stride != 1:
        projection = nn.Sequential(nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs))
    return nn.Sequential(torchvision.models.resnet.BasicBlock(inputs, outputs, stride, projection))


def twin(model: str) -> tuple[nn.Module, tuple[int, int, int]]:
    """Returns the network and the shape of one image."""
    if model == "fashion_resnet":
        return FashionResNet(), (1, 28, 28)
    return torchvision.models.resnet50(), (3, 224, 224)
