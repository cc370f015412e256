"""The loop of fashion_mnist.py, unchanged, with one log for all ranks and a stop at the first error."""

import fashion_mnist
import mlcomply

with mlcomply.ScopedLogger("fashion_resnet", file="run.log", live_check="abort"):
    fashion_mnist.main()
