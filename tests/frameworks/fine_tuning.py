"""The task of parallel_test.py: SmolLM2 learns a sentence, while a witness notes what really happens."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch
from torch import distributed
from torch.optim.optimizer import register_optimizer_step_pre_hook
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TRAIN_SAMPLES, EVAL_SAMPLES, MICRO_BATCH, ACCUMULATION = 64, 8, 2, 2
SEED, STEPS, WARMUP, RATE, BETAS, EPSILON, DECAY, CLIP = 7, 8, 2, 0.002, (0.8, 0.9), 1e-6, 0.05, 0.3
CALLBACK_OPTIONS: dict[str, Any] = {
    "benchmark": "fine_tuning",
    "rules": Path(__file__).with_suffix(".yaml"),
    "file": "run.log",
    "live_check": "abort",
    "org": "test",
    "platform": "cpu",
    "cache_clear": False,
    "loss_every_n": 1,
}
# The model's 9 attention heads cannot be halved, so tensor parallelism divides its perceptrons.
TENSOR_PLAN = {"gate_proj": "colwise", "up_proj": "colwise", "down_proj": "rowwise"}

Sample = dict[str, torch.Tensor]


def load_model(**options: Any) -> Any:
    """Only its last two layers train, which saves most of the backward pass."""
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32, **options)
    model.requires_grad_(False)
    model.model.layers[-2:].requires_grad_(True)
    return model.train()


def load_data() -> tuple[list[Sample], list[Sample]]:
    """No two samples are alike, and they differ in how many tokens count, so that the ranks' losses differ."""
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    samples = []
    for index in range(TRAIN_SAMPLES + EVAL_SAMPLES):
        tokens = torch.tensor(tokenizer(f"{index:02} seed, batch, clock, target, verdict").input_ids)
        samples.append({"input_ids": tokens, "labels": tokens.where(torch.arange(len(tokens)) > 1 + index % 5, -100)})
    return samples[:TRAIN_SAMPLES], samples[TRAIN_SAMPLES:]


class Stream(torch.utils.data.IterableDataset):
    def __init__(self, samples: list[Sample]) -> None:
        self.samples = samples

    def __iter__(self) -> Iterator[Sample]:
        return iter(self.samples)

    def __len__(self) -> int:
        return len(self.samples)


def spare_deepspeed_its_compiler() -> None:
    """DeepSpeed would build a collective library for CPUs at its first use. Without one it uses gloo."""
    import deepspeed

    deepspeed.ops.__compatible_ops__["deepspeed_shm_comm"] = False


class Witness:
    """Notes, for each step, the samples that enter the model and the settings with which PyTorch's optimizer runs."""

    def __init__(self, model: Any, current_step: Callable[[], int]) -> None:
        self._current_step = current_step
        self._samples: set[tuple[int, tuple[int, ...]]] = set()
        self._groups: dict[int, dict[str, Any]] = {}
        model.register_forward_pre_hook(self._note_samples, with_kwargs=True)
        register_optimizer_step_pre_hook(self._note_group)

    def _note_samples(self, model: Any, positional: Any, named: Any) -> None:
        if torch.is_grad_enabled():
            self._samples |= {(self._current_step(), tuple(row)) for row in named["input_ids"].tolist()}

    def _note_group(self, optimizer: Any, positional: Any, named: Any) -> None:
        # ZeRO steps one group at a time, and the last of the Trainer's is exempt from decay.
        for group in optimizer.param_groups:
            if self._samples and group["weight_decay"]:
                self._groups[self._current_step()] = {key: group[key] for key in ("lr", "betas", "eps", "weight_decay")}

    def write(self, **reported: Any) -> None:
        """Every rank calls it. Rank 0 writes the notes to reported.json, with what the framework has reported."""
        of_ranks: list[Any] = [None] * distributed.get_world_size()
        distributed.all_gather_object(of_ranks, self._samples)
        steps = [step for step, _ in set().union(*of_ranks)]
        notes = {"samples": [steps.count(step) for step in self._groups], "groups": list(self._groups.values())}
        if distributed.get_rank() == 0:
            Path("reported.json").write_text(json.dumps(notes | reported))
        distributed.barrier()
        distributed.destroy_process_group()
        # A thread of gloo's that still frees a tensor when Python exits would abort the process.
        time.sleep(1)
