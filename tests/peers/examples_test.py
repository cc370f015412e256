"""The PyTorch examples and tensors, with the Python package as the wheel holds it."""

import json
import pathlib
import re
import subprocess
import sys

import mlcomply
import pytest
import torch

EXAMPLES = pathlib.Path("examples").resolve()


def torchrun(folder, *arguments):
    launcher = [sys.executable, "-m", "torch.distributed.run", "--master_addr=127.0.0.1", "--nproc_per_node=2"]
    return subprocess.run(
        [*launcher, EXAMPLES / "guarded.py", *arguments], cwd=folder, capture_output=True, text=True, check=False
    )


def records(path):
    return [json.loads(line.removeprefix(":::MLLOG ")) for line in path.read_text().splitlines()]


def test_the_import_alone_changes_no_record(tmp_path):
    source = (EXAMPLES / "fashion_mnist.py").read_text()
    outputs = []
    for package in ("mlcomply", "mlperf_logging"):
        (tmp_path / "loop.py").write_text(source.replace("from mlcomply import", f"from {package} import"))
        printed = subprocess.check_output([sys.executable, tmp_path / "loop.py", "--seed=1", "--steps=10"], text=True)
        outputs.append(re.sub(r'"time_ms": \d{13}', "", printed))
    assert outputs[0] == outputs[1]
    assert outputs[0].count("eval_accuracy") == 3


def test_two_ranks_write_one_passing_log(tmp_path):
    run = torchrun(tmp_path)
    assert run.returncode == 0, run.stderr
    report = mlcomply.check(tmp_path / "run.log")
    assert (report.passed, report.findings) == (True, [])
    assert run.stdout.count('"run_start"') == 1


def test_a_wrong_optimizer_stops_the_job_before_its_first_step(tmp_path):
    run = torchrun(tmp_path, "--optimizer=adam")
    assert run.returncode != 0
    assert 'error[wrong-value]: opt_name is "adam", expected "sgd"' in run.stderr
    assert records(tmp_path / "run.log")[-1]["key"] == "opt_name"


@pytest.mark.parametrize(
    "dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64, torch.int32, torch.uint8]
)
def test_tensors_are_logged_as_numbers(dtype, tmp_path):
    tensor = torch.tensor([1, 3], dtype=dtype, requires_grad=dtype.is_floating_point)[1]
    with mlcomply.ScopedLogger("bert", file=tmp_path / "log", live_check="off"):
        mlcomply.log("a", tensor)
        mlcomply.log_step("b", tensor, 1)
        mlcomply.log_deferred("c", tensor, 1)
    assert [each["value"] for each in records(tmp_path / "log")] == [3, 3, 3]
