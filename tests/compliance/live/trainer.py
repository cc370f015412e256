"""The loop of examples/fashion_mnist.py, printing rank 0's log and checking nothing itself."""

import sys
from pathlib import Path

import mlcomply

sys.path.insert(0, str(Path(__file__).parents[3] / "examples"))
import fashion_mnist

with mlcomply.ScopedLogger("fashion_resnet", live_check="off"):
    fashion_mnist.main()
