"""What gpu-check runs, in the order in which a failure is worth knowing."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from cases import Case

PRECISIONS = ("fp16", "bf16", "tf32", "fp32")
MODELS = ("fashion_resnet", "resnet50_v1.5", "ssd300")
SUITES = ("operators_test", "deferred_test", "backend_test", "probes_test", "real_gpu_test")


@dataclass(frozen=True)
class Setting:
    bundle: Path
    scratch: Path
    simulator: Path | None  # For a rehearsal, the folder of the programs that are linked to the simulator.

    def program(self, name: str, *arguments: object) -> list[str]:
        path = self.simulator / f"simulated_{name}" if self.simulator else self.scratch / "bin" / name
        return [str(path), *map(str, arguments)]

    def script(self, name: str, *arguments: object) -> list[str]:
        return [sys.executable, str(self.bundle / name), *map(str, arguments)]

    def needs_gpu(self, needed: bool = True) -> str:
        return "it needs a real GPU" if self.simulator and needed else ""

    def tool(self, command: str, model: str, precision: str, seconds: float, shown_lines: int = 0) -> Case:
        batch = [2] if self.simulator else []
        commands = [self.program("gpu_tool", command, model, precision, *batch)]
        name = f"{model}/{precision}" + ("-fused" if command == "fused-operators" else "")
        return Case(name, seconds, commands, skip=self.needs_gpu(model != "fashion_resnet"), shown_lines=shown_lines)

    def train_and_check(self, name: str, model: str, *flags: object) -> list[list[str]]:
        log = self.scratch / f"{name}.log"
        train = self.program("mlcomply-run", "train", "--model", model, "--seed", 1, *flags)
        return [
            [*train, "--ml_perf_compliance_logging", "--log_file", str(log)],
            [str(self.bundle / "bin/mlcomply"), "check", str(log)],
        ]


def smoke(at: Setting) -> Iterator[Case]:
    yield Case("device", 30, [at.program("gpu_tool", "describe")], shown_lines=50)
    yield Case("deferred", 15, [at.program("gpu_test", "--run_test=deferred_test/EachReplay*")])
    # The simulator would take hours to reach the target, so a rehearsal trains on the CPU.
    flags = ("--device", "cpu" if at.simulator else "cuda", "--data_dir", at.scratch / "data")
    yield Case("demo", 60, at.train_and_check("smoke", "fashion_resnet", *flags), shown_lines=50)


def operators(at: Setting) -> Iterator[Case]:
    listing = subprocess.run(at.program("gpu_test", "--list_content"), capture_output=True, text=True, check=True)
    suite = ""
    for line in listing.stderr.splitlines():
        if not line.startswith(" "):
            suite = line.rstrip("*")
        elif suite in SUITES:
            name = f"{suite}/{line.strip(' *')}"
            # The deferred values' tests compare clocks.
            yield Case(name, 150, [at.program("gpu_test", f"--run_test={name}")], shares_gpu=suite != "deferred_test")
    # These time the engines that they then verify, and the later steps take those from the cache.
    for precision in PRECISIONS:
        for model in MODELS:
            yield at.tool("operators", model, precision, 240)
    for model in MODELS:
        yield at.tool("fused-operators", model, "fp16", 240)


def arrays(at: Setting) -> Iterator[Case]:
    for library in "pytorch", "jax":
        yield Case(library, 90, [at.script(f"{library}_arrays.py")], skip=at.needs_gpu(), may_skip=True)
    scripts = {"dtensor": "dtensor_arrays.py", "donated": "donated_arrays.py", "forked-loader": "forked_loader.py"}
    for name, script in scripts.items():
        yield Case(name, 90, [at.script(script, "cpu" if at.simulator else "cuda")], may_skip=True)


def sanitizer(at: Setting) -> Iterator[Case]:
    toolkit = os.environ.get("CUDA_HOME", "/usr/local/cuda")
    program = shutil.which("compute-sanitizer", path=f"{os.environ.get('PATH', '')}:{toolkit}/bin")
    # Only our own kernels, and not the calls with which cuDNN probes for features.
    command = [str(program), "--error-exitcode", "1", "--report-api-errors", "no", "--kernel-name", "kns=RunKernel"]
    for name, tests in {
        "fp32": "operators_test/*Fp32",
        "fp16": "operators_test/*Fp16",
        "detector": "backend_test/ADetectors*",
        "lars": "backend_test/Lars*",
        "deferred": "deferred_test/EveryScalar*,AGraph*,Several*",
    }.items():
        skip = at.needs_gpu() or ("" if program else "compute-sanitizer is not installed")
        yield Case(name, 120, [command + at.program("gpu_test", f"--run_test={tests}")], skip=skip, shares_gpu=True)


def convolutions(at: Setting) -> Iterator[Case]:
    for model, precision in ("resnet50_v1.5", "fp16"), ("ssd300", "fp16"), ("fashion_resnet", "fp16"):
        yield at.tool("convolutions", model, precision, 180, shown_lines=100)
    bench = at.program("mlcomply-run", "bench", "cudnn-function", "--device", "cuda", "--num_warmup", 2)
    bench += ["--num_steps", "10", "--num_in_step", "20"]
    # Without the flag, two defaults ask for Winograd, which an H100 lacks.
    yield Case("cudnn-function", 120, [[*bench, "--enable_auto_algo"]], skip=at.needs_gpu())


def speed(at: Setting) -> Iterator[Case]:
    model = "fashion_resnet" if at.simulator else "resnet50_v1.5"
    environment = {"BATCH_SIZE": "1"} if at.simulator else {}

    def timing(name: str, seconds: float, model: str, precision: str, what: str, skip: str = "") -> Case:
        command = at.script("timings.py", *at.program("training_benchmark"), model, precision, what)
        return Case(name, seconds, [command], environment, skip, shown_lines=10, may_skip=True)

    yield timing("fp16", 150, model, "fp16", "step")
    yield timing("compliance-mode", 180, model, "fp16", "overhead")
    yield timing("pytorch", 90, model, "fp16", "pytorch", at.needs_gpu())
    yield timing("pytorch-compiled", 300, model, "fp16", "pytorch-compiled", at.needs_gpu())
    yield timing("ssd300", 150, "ssd300", "fp16", "step", at.needs_gpu())
    for precision in PRECISIONS[1:]:
        yield timing(precision, 240, model, precision, "step")


def profile(at: Setting) -> Iterator[Case]:
    for model in "resnet50_v1.5", "ssd300", "fashion_resnet":
        yield at.tool("profile", model, "fp16", 150, shown_lines=30)


def training(at: Setting) -> Iterator[Case]:
    short = ("--batch_size", 2 if at.simulator else 32, "--num_batches", 3 if at.simulator else 20)
    short_flags = ("--device", "cuda", "--use_fp16", *short, "--num_eval_batches", 1)
    for precision in PRECISIONS[:-1]:
        flags = ("--device", "cuda", "--data_dir", at.scratch / "data", "--precision", precision)
        commands = at.train_and_check(precision, "fashion_resnet", *flags)
        yield Case(f"demo/{precision}", 150, commands, skip=at.needs_gpu(), shown_lines=50, shares_gpu=True)
    for model in MODELS[1:]:
        yield Case(model, 240, at.train_and_check(model, model, *short_flags), skip=at.needs_gpu(), shares_gpu=True)
    folder = at.scratch / "model"
    train = ("train", "--model", "fashion_resnet", "--data_dir", at.scratch / "data", "--train_dir", folder)
    diverge = ("diverge", "--model_dir", folder, "--against", "cuda", "--threshold", 1e-4, "--rtol", 1e-4)
    commands = [
        at.program("mlcomply-run", *train, *short_flags),
        at.program("mlcomply-run", *diverge, "--output_file", at.scratch / "diff.txt"),
    ]
    yield Case("diverge", 90, commands, shares_gpu=True)


@dataclass(frozen=True)
class Step:
    summary: str
    cases: Callable[[Setting], Iterator[Case]]


STEPS = {
    "smoke": Step("Describe the GPU, log under a CUDA graph, train the demo to its target, check its log", smoke),
    "operators": Step("Each operator of each model against the CPU; deferred values, probes and NCCL", operators),
    "arrays": Step("Arrays of PyTorch and JAX: a DTensor, a donated state, a DataLoader that forks", arrays),
    "sanitizer": Step("Our kernels under compute-sanitizer", sanitizer),
    "convolutions": Step("Time each convolution shape, fused and unfused, and cudnn-function", convolutions),
    "speed": Step("Time whole steps beside PyTorch, and the cost of compliance mode", speed),
    "profile": Step("Where the time of a step goes, by kernel", profile),
    "training": Step("The demo in the lower precisions, short runs of the large models, and diverge", training),
}
