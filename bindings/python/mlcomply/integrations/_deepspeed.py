"""What DeepSpeed decides by itself, whatever the framework around it was told."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from mlcomply.integrations._schedule import Schedule, as_number


def clip_norm(optimizer: Any, config: Mapping[str, Any]) -> float:
    """The norm to which the engine with this optimizer and configuration clips; 0 if it does not."""
    # The optimizers of ZeRO and of 16-bit training clip, and a checkpoint replaces their norm.
    while optimizer is not None:
        if hasattr(optimizer, "clip_grad"):
            return float(optimizer.clip_grad)
        optimizer = getattr(optimizer, "optimizer", None)
    # The default differs between DeepSpeed's releases.
    from deepspeed.runtime.config import get_gradient_clipping

    return float(get_gradient_clipping(config))


def schedule_of(scheduler: Any, group: int) -> Schedule | None:
    """The schedule of one of DeepSpeed's warm-up schedulers, or None for any other.

    It is read from the scheduler's settings, as the rates lag a step behind them and so fit no shape exactly.
    """
    kind = type(scheduler).__name__
    is_deepspeeds = type(scheduler).__module__ == "deepspeed.runtime.lr_schedules"
    if not is_deepspeeds or kind not in ("WarmupLR", "WarmupDecayLR", "WarmupCosineLR"):
        return None
    warmup = "linear warmup" if scheduler.warmup_type == "linear" else "logarithmic warmup"
    steps = scheduler.warmup_num_steps
    peak = as_number((scheduler.org_lrs if kind == "WarmupCosineLR" else scheduler.max_lrs)[group])
    if kind == "WarmupLR":
        return Schedule(f"constant with {warmup}", peak, peak, steps, 0)
    decay_steps = max(scheduler.total_num_steps - steps, 1)
    if kind == "WarmupDecayLR":
        return Schedule(f"linear with {warmup}", peak, as_number(scheduler.min_lrs[group]), steps, decay_steps)
    return Schedule(f"cosine with {warmup}", peak, peak * scheduler.cos_min_ratio, steps, decay_steps)
