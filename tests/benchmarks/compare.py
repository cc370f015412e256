"""Measures mlcomply beside its peers, and prints the figures of docs/performance.md."""

import argparse
import json
import logging
import statistics
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mlcomply
import torch
from files import compare_diff, compare_jpeg
from mlcomply import mllog
from mlperf_logging.mllog.mllog import MLLogger
from torch_twins import default_boxes, ssd_loss, twin

BIN = Path(__file__).resolve().parents[2] / "bazel-bin/tests/benchmarks"
ROUNDS = 3


def figures(program: str, *arguments: object) -> Any:
    return json.loads(subprocess.run([BIN / program, *map(str, arguments)], stdout=subprocess.PIPE, check=True).stdout)


def median_seconds(work: Callable[[], object], count: int) -> float:
    samples = []
    for _ in range(count + 2):
        start = time.perf_counter()
        work()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples[2:])


def logger_figures(case: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        result = figures("logger_benchmark", case, log)
        if case == "sustained":
            with log.open("rb") as lines:
                assert sum(1 for _ in lines) == result["records"]
        return result


def mllog_ns() -> float:
    with tempfile.TemporaryDirectory() as folder:
        destination = logging.Logger("mllog")
        destination.addHandler(logging.FileHandler(Path(folder, "log")))
        logger = MLLogger(destination)
        return 1e9 * median_seconds(lambda: logger.event("train_loss", 0.25, {"step_num": 7}), 5000)


def compare_loggers() -> None:
    cases = ["disabled", "quill-disabled", "enabled", "quill", "spdlog"]
    rounds = [{case: logger_figures(case) for case in cases} for _ in range(ROUNDS)]
    ns = {case: statistics.median(r[case]["median_ns"] for r in rounds) for case in cases if rounds[0][case]}
    ns["mllog"] = mllog_ns()
    for case in [*cases, "mllog"]:
        ours = ns["disabled" if "disabled" in case else "enabled"]
        print(f"{case:16}", f"{ns[case]:10.2f} ns a call, {ns[case] / ours:.2f} times ours" if case in ns else "absent")
    sustained = logger_figures("sustained")
    print(f"sustained        {sustained['records_per_s']:,.0f} records/s in {sustained['peak_mib']:.1f} MiB")


def compare_python() -> None:
    def to_file(kind: Any, path: Path) -> Any:
        destination = logging.Logger(path.name, logging.INFO)
        destination.propagate = False
        destination.addHandler(logging.FileHandler(path))
        return kind(destination)

    # Functions and not statements: mllog looks for its caller's source, and takes far longer where there is none.
    def ns(call: Callable[[], object]) -> float:
        return 1e9 / 200 * statistics.median(timeit.repeat(call, number=200, repeat=51))

    def event(log: Any) -> float:
        return ns(lambda: log.event("train_loss", 0.25, {"step_num": 7}))

    def step() -> float:
        return ns(lambda: mlcomply.log_step("train_loss", 0.25, 7))

    rounds = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            ours = to_file(mllog.mllog.MLLogger, Path(folder, "ours"))
            times = {
                "mllog": event(to_file(MLLogger, Path(folder, "official"))),
                "drop-in": event(ours),
            }
            times["log_step, no guard"] = step()
            with mlcomply.ScopedLogger("bert", file=Path(folder, "guard"), live_check="off"):
                times["log_step"] = step()
                ours.logger.handlers.clear()
                times["drop-in, in a guard"] = event(ours)
            ours.logger.disabled = True
            rounds.append(times | {"drop-in, disabled": event(ours)})
    medians = {case: statistics.median(each[case] for each in rounds) for case in rounds[0]}
    for case, taken in medians.items():
        print(f"{case:20} {taken:10.0f} ns a call, 1/{medians['mllog'] / taken:.1f} of mllog's")
    for key, taken in logger_figures("live").items():
        print(f"the live check takes {taken:.0f} ns for each {key}")


def pytorch_seconds(model: str, batch: int, steps: int, layout: torch.memory_format) -> float:
    network, shape = twin(model)
    network.to(memory_format=layout)
    optimizer = torch.optim.SGD(network.parameters(), lr=0.001, momentum=0.9, weight_decay=1e-4)
    images, labels = torch.randn(batch, *shape).to(memory_format=layout), torch.randint(10, (batch,))

    objects, defaults = [torch.tensor([[1, 0.1, 0.2, 0.5, 0.7], [2, 0.4, 0.3, 0.9, 0.6]])] * batch, default_boxes()

    def step() -> None:
        optimizer.zero_grad()
        if model == "ssd300":
            ssd_loss(network(images), objects, defaults).backward()
        else:
            torch.nn.functional.cross_entropy(network(images), labels).backward()
        optimizer.step()

    return median_seconds(step, steps)


def compare_training() -> None:
    for model, steps in (("fashion_resnet", 40), ("resnet50_v1.5", 4), ("ssd300", 3)):
        speeds: dict[str, list[float]] = {}
        for _ in range(ROUNDS):
            ours = figures("training_benchmark", model, "cpu", steps)
            speeds.setdefault("mlcomply", []).append(ours["batch"] / ours["seconds"])
            for layout in (torch.contiguous_format, torch.channels_last):
                seconds = pytorch_seconds(model, ours["batch"], steps, layout)
                speeds.setdefault(str(layout), []).append(ours["batch"] / seconds)
        for name, samples in speeds.items():
            speed = statistics.median(samples)
            ratio = statistics.median(speeds["mlcomply"]) / speed
            spread = f"{min(samples):.2f} to {max(samples):.2f}"
            print(f"{model:15} {name:24} {speed:8.2f} images/s ({spread}); ours {ratio:.2f}x")


def measure_overhead() -> None:
    with tempfile.TemporaryDirectory() as folder:
        added = figures("training_benchmark", "fashion_resnet", "cpu", 400, Path(folder, "log"))
    print(
        "compliance mode adds {median:.2%} to a step ({low:.2%} to {high:.2%}); CPU time {cpu_share:.2%}".format(
            **added
        )
    )


def main() -> None:
    parts = {
        "logger": compare_loggers,
        "python": compare_python,
        "training": compare_training,
        "overhead": measure_overhead,
        "jpeg": compare_jpeg,
        "diff": compare_diff,
    }
    parser = argparse.ArgumentParser(prog="tools/bench", description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="all by default")
    chosen = parser.parse_args().part
    print(f"PyTorch {torch.__version__}, {torch.get_num_threads()} threads")
    for name, part in parts.items():
        if chosen in (None, name):
            part()


if __name__ == "__main__":
    main()
