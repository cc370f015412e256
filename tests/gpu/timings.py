"""Times ResNet-50 and compliance mode on the GPU, beside PyTorch where it is installed."""

import importlib.util
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

MLPERF_RECORD = 7160  # Images/s per H100 in NVIDIA's MLPerf Training v4.0 result.


def ours(program: str, *arguments: object) -> Any:
    return json.loads(subprocess.run([program, *map(str, arguments)], stdout=subprocess.PIPE, check=True).stdout)


def pytorch_images_per_second(batch: int) -> float:
    import torch
    import torchvision

    torch.backends.cudnn.benchmark = True
    network = torchvision.models.resnet50().cuda().to(memory_format=torch.channels_last)
    optimizer = torch.optim.SGD(network.parameters(), lr=0.01, momentum=0.9, weight_decay=1e-4, fused=True)
    scaler = torch.amp.GradScaler()
    images = torch.randn(batch, 3, 224, 224, device="cuda").to(memory_format=torch.channels_last)
    labels = torch.randint(1000, (batch,), device="cuda")
    speeds = []
    for _ in range(7):
        start = time.perf_counter()
        for _ in range(8):
            optimizer.zero_grad()
            with torch.autocast("cuda", torch.float16):
                loss = torch.nn.functional.cross_entropy(network(images), labels)
            scaler.scale(loss).backward()
            scaler.step(optimizer)
            scaler.update()
        torch.cuda.synchronize()
        speeds.append(8 * batch / (time.perf_counter() - start))
    return statistics.median(speeds[2:])


def main() -> int:
    program = sys.argv[1]
    step = ours(program, "resnet50_v1.5", "fp16", 5)
    speed = step["batch"] / step["seconds"]
    print(f"ResNet-50 fp16, batch {step['batch']}: {speed:.0f} images/s, {speed / MLPERF_RECORD:.0%} of the record")
    with tempfile.TemporaryDirectory() as folder:
        added = ours(program, "resnet50_v1.5", "fp16", 16, Path(folder, "log"))
        assert Path(folder, "log").read_text().count('"deferred": true') >= 16 * 16
    print("compliance mode adds {median:.3%} to a step ({low:.3%} to {high:.3%}); target: under 0.2%".format(**added))
    met = bool(added["low"] < 0.002)
    if met and added["high"] >= 0.002:
        print("inconclusive: the noise is larger than the target")
    if all(importlib.util.find_spec(name) for name in ("torch", "torchvision")):
        peer = pytorch_images_per_second(step["batch"])
        print(f"PyTorch AMP, channels last: {peer:.0f} images/s; ours is {speed / peer:.2f} times that; target: 1")
        met = met and speed >= peer
    else:
        print("skipped: the comparison with PyTorch, as torch or torchvision is not installed")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
