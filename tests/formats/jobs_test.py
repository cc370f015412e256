"""Checkpoints, and jobs of two ranks."""

import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from made_up_sets import make_coco
from programs import MPIRUN, RUN, SMALL, command, load_dump, records, run
from safetensors.numpy import load_file, save_file


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def ranks_of(launcher):
    tasks = Path(f"/proc/{launcher.pid}/task").glob("*/children")
    return sorted(int(pid) for task in tasks for pid in task.read_text().split())


def test_resuming_after_kill_9_gives_the_same_bits(tmp_path):
    flags = (
        "train --model fashion_resnet --device cpu --batch_size 8 --num_batches 400 --num_eval_batches 1 --train_dir"
    )
    run(RUN, flags, tmp_path / "whole", "--seed 5")
    checkpoint = tmp_path / "cut/checkpoint.safetensors"
    for more in ("--seed 5", ""):
        before = checkpoint.exists() and checkpoint.stat().st_mtime_ns
        job = subprocess.Popen(command(RUN, flags, tmp_path / "cut", "--resume --save_model_steps 7", more))
        wait_for(lambda before=before: checkpoint.exists() and checkpoint.stat().st_mtime_ns != before)
        job.kill()
        assert job.wait() == -signal.SIGKILL
    assert "going on from the checkpoint" in run(RUN, flags, tmp_path / "cut", "--resume").stderr
    for name in ("checkpoint.safetensors", "model.safetensors"):
        assert (tmp_path / "cut" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


def test_resuming_goes_on_with_the_same_crops(tmp_path):
    flags = (
        RUN,
        "train --model ssd300 --device cpu --batch_size 1 --seed 1 --num_eval_batches 1 --data_dir",
        make_coco(tmp_path, 3),
    )
    run(*flags, "--num_batches 2 --train_dir", tmp_path / "whole")
    for steps in (1, 2):
        run(*flags, "--num_batches", steps, "--resume --train_dir", tmp_path / "cut")
    assert (tmp_path / "cut/model.safetensors").read_bytes() == (tmp_path / "whole/model.safetensors").read_bytes()


def test_a_damaged_or_foreign_checkpoint_is_named_and_kept(tmp_path):
    flags = (RUN, "train", SMALL, "--num_batches 2 --train_dir", tmp_path)
    run(*flags)
    path = tmp_path / "checkpoint.safetensors"
    whole = path.read_bytes()
    assert "add --resume" in run(*flags, status=2).stderr
    refused = run(*flags, "--resume --momentum 0.5 --ml_perf_compliance_logging", status=2)
    assert 'momentum is "0.9", not "0.5"' in refused.stderr and not refused.stdout
    assert (
        'model is "fashion_resnet"' in run(RUN, "train --model ssd300 --resume --train_dir", tmp_path, status=2).stderr
    )
    random = np.random.default_rng(1)
    cases = [
        (b"", "no safetensors file"),
        (b"PK\3\4" + bytes(99), "PyTorch's own"),
        ((tmp_path / "model.safetensors").read_bytes(), "no checkpoint of mlcomply"),
        (whole.replace(b'"steps": "2"', b'"steps": "1"'), "checksum"),
        *((whole[:end], "damaged") for end in (9, 999, len(whole) - 1)),
    ]
    for at in (*random.integers(3000, size=15), *random.integers(len(whole), size=5)):
        cases.append((whole[:at] + bytes([whole[at] ^ 0x40]) + whole[at + 1 :], ""))
    for content, cause in cases:
        path.write_bytes(content)
        message = run(*flags, "--resume", status=2).stderr
        assert f"{path}: " in message and cause in message
        assert path.read_bytes() == content


@pytest.mark.parametrize("more", ["", "--resume", "--init_weights m"])
def test_weights_without_a_checkpoint_are_not_overwritten(tmp_path, monkeypatch, more):
    monkeypatch.chdir(tmp_path)
    flags = (RUN, "train", SMALL, "--num_batches 1 --train_dir m")
    run(*flags)
    (tmp_path / "m/checkpoint.safetensors").unlink()
    weights = (tmp_path / "m/model.safetensors").read_bytes()
    assert "m/model.safetensors: training would overwrite it" in run(*flags, more, status=2).stderr
    assert (tmp_path / "m/model.safetensors").read_bytes() == weights


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_weights_from_safetensors_itself_are_loaded(tmp_path, dtype):
    run(RUN, "train", SMALL, "--num_batches 1 --train_dir", tmp_path)
    given = {name: (value + 0.25).astype(dtype) for name, value in load_file(tmp_path / "model.safetensors").items()}
    save_file(given | {"bn1.num_batches_tracked": np.array(3)}, tmp_path / "given")
    flags = (RUN, "train", SMALL, "--num_batches 1 --learning_rate 0 --init_weights", tmp_path / "given")
    run(*flags, "--train_dir", tmp_path / "new")
    assert (load_file(tmp_path / "new/model.safetensors")["fc.weight"] == given["fc.weight"]).all()
    save_file(given | {"fc.bias": given["fc.bias"][:3]}, tmp_path / "given")
    assert "fc.bias has the shape [3], not [10]" in run(*flags, status=2).stderr


def test_the_exchanged_gradient_is_the_mean_of_the_ranks(tmp_path):
    """Two steps of one process that changes no weight see the batches of the two ranks' first step."""
    flags = (RUN, "train", SMALL, "--learning_rate 0 --weight_decay 0")
    run(*flags, "--num_batches 2 --dump_steps all --dump_dir", tmp_path / "alone")
    run(
        *MPIRUN,
        *flags,
        "--num_batches 1 --train_dir",
        tmp_path,
        "--ml_perf_compliance_logging --log_file",
        tmp_path / "log",
    )
    alone = load_dump(tmp_path / "alone")
    saved = load_file(tmp_path / "checkpoint.safetensors")
    names = [name.removeprefix("velocity.") for name in saved if name.startswith("velocity.")]
    assert len(names) == 29
    for name in names:
        first, second = alone[0, name + ".grad"], alone[1, name + ".grad"]
        assert np.linalg.norm(saved["velocity." + name] - (first + second) / 2) < 1e-3 * np.linalg.norm(first - second)
    logged = {each["key"]: each["value"] for each in records(tmp_path / "log")}
    assert logged["train_loss"] == pytest.approx((alone[0, "loss"] + alone[1, "loss"]) / 2, rel=1e-5)
    assert logged["global_batch_size"] == 4


def test_two_ranks_count_each_evaluation_image_once(tmp_path):
    flags = (
        RUN,
        "train --model fashion_resnet --device cpu --num_batches 30 --seed 1 --train_dir",
        tmp_path,
        "--resume",
    )
    two = run(*MPIRUN, *flags, "--batch_size 7").stderr
    one = run(*flags, "--batch_size 14").stderr
    (line,) = [each for each in two.splitlines() if "evaluation" in each]
    assert line.endswith("on 10,000 images") and line in one


def test_the_timeout_covers_a_rank_that_never_starts_mpi():
    first = (*MPIRUN[:-1], "1", RUN, "train", SMALL, "--rank_timeout 1")
    job = subprocess.run(command(*first, ": -n 1 sleep 60"), capture_output=True, text=True, timeout=40)
    assert job.returncode == 2 and "has not answered for 1 s" in job.stderr


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP, signal.SIGINT])
def test_the_job_ends_with_an_error_when_one_rank_does(tmp_path, fate):
    log = tmp_path / "log"
    flags = "--num_batches 10000000 --rank_timeout 5 --ml_perf_compliance_logging --live_check off --log_file"
    job = subprocess.Popen(command(*MPIRUN, RUN, "train", SMALL, flags, log), stderr=subprocess.PIPE, text=True)
    try:
        wait_for(lambda: log.exists() and "train_loss" in log.read_text())
        (second,) = [
            pid for pid in ranks_of(job) if b"\0OMPI_COMM_WORLD_RANK=1\0" in Path(f"/proc/{pid}/environ").read_bytes()
        ]
        os.kill(second, fate)
        errors = job.communicate(timeout=60)[1]
    finally:
        job.terminate()
    assert job.returncode != 0
    if fate != signal.SIGKILL:
        assert records(log)[-1]["metadata"]["status"] == "aborted"
        assert ("interrupted" if fate == signal.SIGINT else "--rank_timeout") in errors
