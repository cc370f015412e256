"""`mlcomply run` around a torchrun job that knows only mlperf_logging."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

# Rank 0 logs the settings, and barriers bracket run_start, as in vendors' wrappers.
TRAIN = """
import os, subprocess, sys, time
import torch
import torch.distributed as dist
from mlperf_logging import mllog

dist.init_process_group("gloo")
open(f"pid-{os.getpid()}", "w").close()
helper = subprocess.Popen(["sleep", "300"], start_new_session=True)
open(f"pid-{helper.pid}", "w").close()
logger = mllog.get_mllogger()
def log(key, value=None, **metadata):
    dist.barrier()
    if dist.get_rank() == 0:
        logger.event(key, value, metadata)

logger.start("init_start")
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(2, 1))
optimizer = getattr(torch.optim, sys.argv[1])(model.parameters(), lr=0.1)
for key, value in dict(seed=1234, submission_benchmark="fashion_resnet", submission_division="closed",
                       submission_org="o", submission_platform="p", train_samples=60000, eval_samples=10000,
                       global_batch_size=128, gradient_accumulation_steps=1, opt_base_learning_rate=0.1,
                       opt_name=type(optimizer).__name__.lower()).items():
    log(key, value)
log("init_stop")
log("run_start")
dist.barrier()
time.sleep(float(sys.argv[2]))
open(f"step-{dist.get_rank()}", "w").close()
model(torch.ones(2)).sum().backward()
optimizer.step()
for key in ("epoch_start", "epoch_stop", "eval_start", "eval_accuracy", "eval_stop"):
    log(key, 0.95, epoch_num=1)
log("run_stop", status="success")
helper.kill()
dist.destroy_process_group()
"""
JOB = """
"$0" -c 'from mlperf_logging import mllog; mllog.get_mllogger().event("cache_clear", True)'
"$0" -m torch.distributed.run --standalone --local-addr 127.0.0.1 --nproc_per_node 2 train.py "$@"
"""
CHECKED = [sys.executable, "-m", "mlcomply", "run", "--live-check", "abort", "--"]


@pytest.fixture
def job(tmp_path):
    (tmp_path / "train.py").write_text(TRAIN)

    def run(prefix, optimizer, step_seconds=0):
        command = [*prefix, "sh", "-ec", JOB, sys.executable, optimizer, str(step_seconds)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


def test_the_records_are_those_of_the_official_package(job):
    ours, theirs = job(CHECKED, "SGD"), job([], "SGD")
    records = [re.findall(r':::MLLOG .*?"time_ms": \d+(.*)', each.stdout) for each in (ours, theirs)]
    assert (records[0], len(records[0])) == (records[1], 22)
    assert (ours.returncode, "mlcomply: PASS" in ours.stderr) == (0, True), ours.stderr


def test_a_wrong_hyperparameter_stops_the_job_within_its_first_step(job, tmp_path):
    # The job never waits for the check, so a step that takes no time would end before the stop arrives.
    done = job(CHECKED, "Adam", step_seconds=30)
    assert (done.returncode, 'error[wrong-value]: opt_name is "adam"' in done.stderr) == (1, True), done.stderr
    assert list(tmp_path.glob("step-*")) == []
    assert [Path("/proc", each.name.removeprefix("pid-")).exists() for each in tmp_path.glob("pid-*")] == [False] * 4
