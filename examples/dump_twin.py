"""Dumps a PyTorch twin of fashion_resnet on an image of ones, for `mlcomply-run diverge`."""

import argparse
from pathlib import Path

import mlcomply
import torch
from safetensors.torch import load_file
from torch import nn


class Add(nn.Module):
    """A module, so that the dump sees it."""

    def forward(self, main: torch.Tensor, shortcut: torch.Tensor) -> torch.Tensor:
        return main + shortcut


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs)
        self.conv2, self.bn2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False), nn.BatchNorm2d(outputs)
        self.relu1, self.add, self.relu2 = nn.ReLU(), Add(), nn.ReLU()
        projection = nn.Sequential(nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs))
        self.downsample = projection if stride > 1 else None

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        shortcut = features if self.downsample is None else self.downsample(features)
        main = self.bn2(self.conv2(self.relu1(self.bn1(self.conv1(features)))))
        return self.relu2(self.add(main, shortcut))


class FashionResNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1, self.relu = nn.Conv2d(1, 16, 3, 1, 1, bias=False), nn.BatchNorm2d(16), nn.ReLU()
        self.layer1 = nn.Sequential(Block(16, 16, 1))
        self.layer2 = nn.Sequential(Block(16, 32, 2))
        self.layer3 = nn.Sequential(Block(32, 64, 2))
        self.avgpool, self.fc = nn.AdaptiveAvgPool2d(1), nn.Linear(64, 10)

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        features = self.layer3(self.layer2(self.layer1(self.relu(self.bn1(self.conv1(images))))))
        return self.fc(self.avgpool(features).flatten(1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model_dir", type=Path)
    parser.add_argument("dump_dir", type=Path)
    parser.add_argument("--wrong_epsilon", metavar="BATCH_NORM", help="such as layer2.0.bn1")
    arguments = parser.parse_args()

    network = FashionResNet().eval()
    network.load_state_dict(load_file(arguments.model_dir / "model.safetensors"))
    if arguments.wrong_epsilon:
        network.get_submodule(arguments.wrong_epsilon).eps = 1e-3
    with mlcomply.OperatorDump(arguments.dump_dir, inputs=True) as dump:
        dump.watch(network)
        network(torch.ones(1, 1, 28, 28))


if __name__ == "__main__":
    main()
