"""Trains the demo benchmark in PyTorch, alone or under torchrun, and logs it with mllog."""

import argparse
import gzip
import os
import secrets
from pathlib import Path

import torch
from mlcomply import mllog
from torch import distributed, nn

BATCH, EPOCHS, RATE, TARGET = 128, 3, 0.2, 0.9
keys = mllog.constants
log = mllog.get_mllogger()


def convolution(inputs: int, outputs: int, size: int, stride: int) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm2d(outputs)]


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.main = nn.Sequential(
            *convolution(inputs, outputs, 3, stride), nn.ReLU(), *convolution(outputs, outputs, 3, 1)
        )
        self.shortcut = nn.Sequential(*convolution(inputs, outputs, 1, stride) if stride > 1 else [])

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        return torch.relu(self.main(images) + self.shortcut(images))


def resnet8() -> nn.Module:
    blocks = [Block(16, 16, 1), Block(16, 32, 2), Block(32, 64, 2)]
    head = [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(64, 10)]
    return nn.Sequential(*convolution(1, 16, 3, 1), nn.ReLU(), *blocks, *head).to(memory_format=torch.channels_last)


def load(folder: Path, split: str) -> tuple[torch.Tensor, torch.Tensor]:
    def read(name: str, header: int) -> torch.Tensor:
        content = bytearray(gzip.decompress((folder / f"{split}-{name}-ubyte.gz").read_bytes()))
        return torch.frombuffer(content, dtype=torch.uint8, offset=header)

    return (read("images-idx3", 16).view(-1, 1, 28, 28) / 255 - 0.286) / 0.353, read("labels-idx1", 8).long()


def evict(folder: Path) -> None:
    for path in folder.glob("*.gz"):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


@torch.no_grad()
def evaluate(model: nn.Module, images: torch.Tensor, labels: torch.Tensor) -> float:
    model.eval()
    guesses = torch.cat([model(part).argmax(1) for part in images.split(500)])
    model.train()
    return int((guesses == labels).sum()) / len(labels)


def from_rank_0(number: float) -> float:
    shared = [number]
    if distributed.is_initialized():
        distributed.broadcast_object_list(shared)
    return shared[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default="/usr/share/datasets/fashion-mnist")
    parser.add_argument("--optimizer", choices=["sgd", "adam"], default="sgd")
    parser.add_argument("--seed", type=int, default=secrets.randbits(31))
    parser.add_argument("--steps", type=int, default=60000 // BATCH, help="in an epoch")
    given = parser.parse_args()
    rank, ranks = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
    if ranks > 1:
        distributed.init_process_group("gloo")

    log.event(keys.SUBMISSION_BENCHMARK, "fashion_resnet")
    log.event(keys.SUBMISSION_DIVISION, keys.CLOSED)
    log.event(keys.SUBMISSION_ORG, "example")
    log.event(keys.SUBMISSION_PLATFORM, f"{ranks} CPU processes")
    evict(given.data)
    log.event(keys.CACHE_CLEAR, True)
    log.start(keys.INIT_START)
    seed = int(from_rank_0(given.seed))
    torch.manual_seed(seed)
    model = resnet8()
    parallel = nn.parallel.DistributedDataParallel(model) if ranks > 1 else model
    sgd = torch.optim.SGD(model.parameters(), RATE, momentum=0.9, weight_decay=5e-4)
    optimizer = sgd if given.optimizer == "sgd" else torch.optim.Adam(model.parameters())
    steps = EPOCHS * given.steps
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.15 * steps), (steps - step) / (0.85 * steps))
    )
    log.event(keys.SEED, seed)
    log.event(keys.GLOBAL_BATCH_SIZE, BATCH)
    log.event(keys.GRADIENT_ACCUMULATION_STEPS, 1)
    log.event(keys.OPT_NAME, given.optimizer)
    log.event(keys.OPT_BASE_LR, optimizer.defaults["lr"])
    log.end(keys.INIT_STOP)

    log.start(keys.RUN_START)
    (images, labels), test = load(given.data, "train"), load(given.data, "t10k")
    log.event(keys.TRAIN_SAMPLES, len(labels))
    log.event(keys.EVAL_SAMPLES, len(test[1]))
    for epoch in range(1, EPOCHS + 1):
        when = {keys.EPOCH_NUM: epoch}
        log.start(keys.EPOCH_START, metadata=when)
        for step, batch in enumerate(torch.randperm(len(labels)).split(BATCH)[: given.steps]):
            optimizer.zero_grad()
            loss = nn.functional.cross_entropy(parallel(images[batch[rank::ranks]]), labels[batch[rank::ranks]])
            loss.backward()
            optimizer.step()
            schedule.step()
            if step % 100 == 0:
                log.event("train_loss", loss.item(), {keys.STEP_NUM: (epoch - 1) * given.steps + step})
        log.end(keys.EPOCH_STOP, metadata=when)
        log.start(keys.EVAL_START, metadata=when)
        accuracy = from_rank_0(evaluate(model, *test) if rank == 0 else 0)
        log.end(keys.EVAL_STOP, metadata=when)
        log.event(keys.EVAL_ACCURACY, accuracy, when)
        if accuracy >= TARGET:
            break
    log.end(keys.RUN_STOP, metadata={keys.STATUS: keys.SUCCESS if accuracy >= TARGET else keys.ABORTED})
    if ranks > 1:
        distributed.destroy_process_group()


if __name__ == "__main__":
    main()
