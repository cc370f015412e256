# Loading JPEGs, beside PyTorch's DataLoader.
# shellcheck shell=bash
beside_pytorch jpeg
