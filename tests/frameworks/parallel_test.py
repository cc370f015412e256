"""A real language model on two ranks, in each way of dividing the work. The log must say what really happened."""

import itertools
import json
from pathlib import Path

import fine_tuning as task
import pytest
from logs import Log, python

CASES = [
    # The framework, the way, the launcher, and the class that wraps the model in that way.
    ("trainer", "ddp", "mpirun", "DistributedDataParallel"),
    ("trainer", "fsdp2", "torchrun", "FSDPLlamaForCausalLM"),
    ("trainer", "zero0", "torchrun", "DeepSpeedEngine"),
    ("trainer", "zero1", "torchrun", "DeepSpeedEngine"),
    ("trainer", "zero2", "deepspeed", "DeepSpeedEngine"),
    ("trainer", "zero3", "torchrun", "DeepSpeedEngine"),
    ("trainer", "tensor", "torchrun", "LlamaForCausalLM"),
    ("trainer", "dispatched_stream", "torchrun", "DistributedDataParallel"),
    ("trainer", "sharded_stream", "torchrun", "DistributedDataParallel"),
    ("trainer", "rebalance", "torchrun", "DistributedDataParallel"),
    ("lightning", "ddp", "python", "DistributedDataParallel"),
    ("lightning", "fsdp2", "torchrun", "FSDPLlamaForCausalLM"),
    ("lightning", "zero2", "python", "DeepSpeedEngine"),
    ("lightning", "zero3", "torchrun", "DeepSpeedEngine"),
    ("lightning", "tensor", "python", "LlamaForCausalLM"),
]


@pytest.mark.parametrize(("framework", "way", "under", "wrapper"), CASES, ids=["-".join(each[:3]) for each in CASES])
def test_the_log_says_what_ran(tmp_path, framework, way, under, wrapper):
    run = python(tmp_path, Path(__file__).with_name(f"{framework}_job.py"), way, under=under)
    assert run.returncode == 0, run.stderr
    log, reported = Log(tmp_path / "run.log"), json.loads((tmp_path / "reported.json").read_text())
    assert (reported["wrapper"], reported["tensor_parallelism"]) == (wrapper, 2 if way == "tensor" else 1)
    assert log.errors(rules=task.CALLBACK_OPTIONS["rules"]) == set()
    assert log.metadata("run_stop", "status") == ["success"]

    # Two evaluations show that the run has gone through the warm-up and into the decay.
    assert len(log["eval_accuracy"]) >= 2
    assert log["eval_accuracy"] == reported["eval_losses"]
    assert log["train_loss"] == pytest.approx(reported["losses"], rel=1e-5)
    assert log["opt_learning_rate"] == [group["lr"] for group in reported["groups"]]
    assert log.metadata("eval_accuracy", "samples_count") == list(itertools.accumulate(reported["samples"]))[1::2]
    assert set(reported["samples"]) == {reported["global_batch_size"]}

    group = reported["groups"][-1]
    expected = {
        "seed": task.SEED,
        "global_batch_size": reported["global_batch_size"],
        "micro_batch_size": None if way == "rebalance" else task.MICRO_BATCH,
        "gradient_accumulation_steps": task.ACCUMULATION,
        "tensor_parallelism": 2 if way == "tensor" else None,
        "train_samples": task.TRAIN_SAMPLES,
        "eval_samples": task.EVAL_SAMPLES,
        "evaluation_frequency": 2 * reported["global_batch_size"],
        "max_steps": task.STEPS,
        "init_checkpoint_step": 0,
        "opt_name": "adamw",
        "opt_adamw_beta_1": group["betas"][0],
        "opt_adamw_beta_2": group["betas"][1],
        "opt_adamw_epsilon": group["eps"],
        "opt_adamw_weight_decay": group["weight_decay"],
        "opt_gradient_clip_norm": reported["clip_norm"],
        "opt_base_learning_rate": task.RATE,
        "opt_end_learning_rate": 0,
        "opt_learning_rate_warmup_steps": task.WARMUP,
        "opt_learning_rate_decay_steps": task.STEPS - task.WARMUP,
        "opt_learning_rate_training_steps": task.STEPS,
        "opt_learning_rate_decay_schedule": "cosine with linear warmup",
    }
    settings = log.records[log.keys.index("init_start") + 1 : log.keys.index("init_stop")]
    logged = {each["key"]: each["value"] for each in settings} | {"eval_samples": log["eval_samples"][0]}
    assert logged == {key: value for key, value in expected.items() if value is not None}
