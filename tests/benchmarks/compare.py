"""Measures mlcomply beside PyTorch and NumPy, and prints the figures of docs/performance.md."""

import argparse

import torch
from files import compare_diff, compare_jpeg
from training import compare_training, measure_overhead


def main() -> None:
    parts = {
        "training": compare_training,
        "overhead": measure_overhead,
        "jpeg": compare_jpeg,
        "diff": compare_diff,
    }
    parser = argparse.ArgumentParser(prog="tools/bench", description=__doc__)
    parser.add_argument("part", choices=parts)
    chosen = parser.parse_args().part
    print(f"PyTorch {torch.__version__}, {torch.get_num_threads()} threads")
    parts[chosen]()


if __name__ == "__main__":
    main()
