"""Looks through the wrappers that Accelerate puts around the Trainer's data, optimizer and scheduler."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from accelerate.data_loader import IterableDatasetShard
from accelerate.scheduler import AcceleratedScheduler
from accelerate.state import AcceleratorState
from accelerate.utils.deepspeed import DeepSpeedSchedulerWrapper

from mlcomply.integrations import _deepspeed
from mlcomply.integrations._progress import length_of


@dataclass(frozen=True)
class Parallelism:
    """How many ranks share a batch, in each of the ways."""

    tensor: int
    context: int
    sequence: int


def deepspeed_config() -> Mapping[str, Any] | None:
    """None unless DeepSpeed trains."""
    plugin = AcceleratorState().deepspeed_plugin
    return None if plugin is None else plugin.deepspeed_config


def parallelism(model: Any) -> Parallelism:
    config = getattr(AcceleratorState(), "parallelism_config", None)
    by_deepspeed = (deepspeed_config() or {}).get("tensor_parallel", {}).get("autotp_size")
    tensor = getattr(model, "tp_size", None) or by_deepspeed or getattr(config, "tp_size", 1)
    return Parallelism(tensor, getattr(config, "cp_size", 1), getattr(config, "sp_size", 1))


def clip_norm(args: Any, optimizer: Any) -> float:
    config = deepspeed_config()
    return (args.max_grad_norm or 0.0) if config is None else _deepspeed.clip_norm(optimizer, config)


def unwrap_scheduler(scheduler: Any, ranks: int) -> tuple[Any, bool]:
    """The scheduler that sets the rates, and whether it advances once in each optimizer step."""
    if not isinstance(scheduler, AcceleratedScheduler):
        return scheduler, True
    # Accelerate advances a scheduler that the user has prepared once for each rank.
    repeats = ranks > 1 and scheduler.step_with_optimizer and not scheduler.split_batches
    return scheduler.scheduler, isinstance(scheduler, DeepSpeedSchedulerWrapper) or not repeats


def batch_sizes(args: Any, sharing: Parallelism, loader: Any) -> tuple[int | None, int | None]:
    """The samples of one forward pass: on one device, and on all."""
    sampler = getattr(loader, "batch_sampler", None)
    # With batch_rebalance only the sum is fixed, and each device's part varies.
    inner: Any = getattr(sampler, "batch_sampler", sampler)
    if hasattr(inner, "effective_batch_size"):
        return None, inner.effective_batch_size // inner.grad_accum
    # Accelerate shards the batch sampler or an iterable data set, or else dispatches rank 0's batches.
    shard = next((each for each in (sampler, getattr(loader, "dataset", None)) if hasattr(each, "num_processes")), None)
    size = getattr(sampler if shard is None else shard, "batch_size", None)
    if size is None:
        return None, None
    if shard is not None:
        replicas = shard.num_processes
    elif getattr(loader, "submesh_tp", None) is not None:
        replicas = 1  # Under tensor parallelism, every rank is sent the same batch.
    else:
        replicas = args.world_size // (sharing.tensor * sharing.context * sharing.sequence)
    total = size if args.accelerator_config.split_batches else size * replicas
    return total // replicas // max(args.n_gpu, 1), total


def dataset_size(loader: Any) -> int | None:
    """The samples of all ranks."""
    dataset = getattr(loader, "dataset", None)
    return length_of(dataset.dataset if isinstance(dataset, IterableDatasetShard) else dataset)


def samples_read(args: Any, model: Any, loader: Any) -> int | None:
    """The samples that one pass through the loader reads, on all ranks."""
    samples, batch = dataset_size(loader), batch_sizes(args, parallelism(model), loader)[1]
    return samples - samples % batch if samples and batch and args.dataloader_drop_last else samples
