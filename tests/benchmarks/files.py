"""The benchmarks that read files: JPEGs beside PyTorch's DataLoader, and diff beside NumPy."""

import os
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from made_up_sets import make_imagenet
from programs import CHECKER, DATA_TOOL, run
from torchvision import datasets, transforms


def dataloader_speed(folder: Path, epochs: int) -> float:
    """It stops at bytes, as our loader does, and its workers are started beforehand."""
    changes = [transforms.RandomResizedCrop(224), transforms.RandomHorizontalFlip(), transforms.PILToTensor()]
    images = datasets.ImageFolder(folder / "train", transforms.Compose(changes))
    repeated = torch.utils.data.ConcatDataset([images] * epochs)
    workers = len(os.sched_getaffinity(0))
    loader = torch.utils.data.DataLoader(repeated, 64, shuffle=True, num_workers=workers, persistent_workers=True)
    sum(1 for _ in loader)
    start = time.perf_counter()
    count = sum(len(labels) for _, labels in loader)
    return float(count / (time.perf_counter() - start))


def compare_jpeg() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = make_imagenet(Path(name), 8, 512, 8)
        size = statistics.mean(path.stat().st_size for path in folder.glob("train/*/*"))
        rounds = [
            (float(run(DATA_TOOL, "speed resnet50_v1.5", folder, 64).stdout), dataloader_speed(folder, 8))
            for _ in range(3)
        ]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"JPEGs of {size / 1000:.0f} kB: {ours:.0f} images/s, DataLoader {theirs:.0f}; ours {ours / theirs:.2f}x")


def compare_diff() -> None:
    with tempfile.TemporaryDirectory() as name:
        a, b = Path(name, "a"), Path(name, "b")
        for folder, error in ((a, 0), (b, 1e-6)):
            folder.mkdir()
            for i in range(250):
                np.save(folder / f"{i:03}_t{i}", np.random.default_rng(i).random(10**6, np.float32) + np.float32(error))
        rounds = []
        for _ in range(5):
            start = time.perf_counter()
            run(CHECKER, "diff", a, b)
            middle = time.perf_counter()
            assert all(np.abs(np.load(path) - np.load(b / path.name)).max() <= 1e-5 for path in sorted(a.iterdir()))
            rounds.append((middle - start, time.perf_counter() - middle))
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"two dumps of 1 GB: {ours:.2f} s, NumPy {theirs:.2f} s; ours {theirs / ours:.2f}x")
