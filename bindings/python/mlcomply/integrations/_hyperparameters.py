"""Reads hyperparameters from a live optimizer, scheduler and model. What they do not show is left out."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from mlcomply.integrations import _deepspeed
from mlcomply.integrations._schedule import Schedule, as_number, curve_of, describe

# For each algorithm, the log's key for each entry of a parameter group.
_KEYS: dict[str, dict[str, tuple[str, ...]]] = {
    "adamw": {
        "betas": ("opt_adamw_beta_1", "opt_adamw_beta_2"),
        "eps": ("opt_adamw_epsilon",),
        "weight_decay": ("opt_adamw_weight_decay",),
    },
    "adam": {
        "betas": ("opt_adam_beta_1", "opt_adam_beta_2"),
        "eps": ("opt_adam_epsilon",),
        "weight_decay": ("opt_weight_decay",),
    },
    "lamb": {
        "betas": ("opt_lamb_beta_1", "opt_lamb_beta_2"),
        "eps": ("opt_lamb_epsilon",),
        "weight_decay": ("opt_lamb_weight_decay_rate",),
    },
    "adagrad": {
        "eps": ("opt_adagrad_epsilon",),
        "initial_accumulator_value": ("opt_adagrad_initial_accumulator_value",),
        "lr_decay": ("opt_adagrad_learning_rate_decay",),
        "weight_decay": ("opt_weight_decay",),
    },
}
_OTHER_KEYS: dict[str, tuple[str, ...]] = {"momentum": ("opt_momentum",), "weight_decay": ("opt_weight_decay",)}

# These parts of a class's name say where the state is kept or how precisely, and not what the algorithm is.
_IMPLEMENTATION = re.compile("^(_|fused|distributedfused|deepspeedcpu|reflowcpu|paged)|([0-9]+bit|fp8)$")


def _one_or_all(values: Iterable[Any]) -> Any:
    """The value on which all agree, or else the list of the different ones. None if there is none."""
    different = list(dict.fromkeys(values))
    return different[0] if len(different) == 1 else different or None


def _unwrapped(optimizer: Any) -> Any:
    # Accelerate, Lightning and DeepSpeed wrap it as `optimizer`, and ZeroRedundancyOptimizer as `optim`.
    while inner := getattr(optimizer, "optimizer", None) or getattr(optimizer, "optim", None):
        optimizer = inner
    return optimizer


def _trained_groups(optimizer: Any) -> dict[int, dict[str, Any]]:
    """By index. A sharded optimizer may hold no parameter of a group on this rank, and then all groups count."""
    if hasattr(_unwrapped(optimizer), "optimizer_dict"):
        return {}  # The Trainer's stand-in for layer-wise optimizers has a group that nothing uses.
    groups = dict(enumerate(optimizer.param_groups))
    trained = {index: group for index, group in groups.items() if any(each.requires_grad for each in group["params"])}
    return trained or groups


def _is_from_bitsandbytes(optimizer: Any) -> bool:
    return type(optimizer).__module__.startswith("bitsandbytes.")


def _name(optimizer: Any) -> str:
    # Layer-wise optimizers and torchao's offloading keep one optimizer for each parameter.
    if parts := getattr(optimizer, "optimizer_dict", None) or getattr(optimizer, "optim_dict", None):
        return _name(next(iter(parts.values())))
    name = _IMPLEMENTATION.sub("", type(optimizer).__name__.lower())
    groups = optimizer.param_groups
    decoupled = (
        getattr(optimizer, "adam_w_mode", False)
        or groups[0].get("decoupled_weight_decay")
        # There, Adam and AdamW share a kernel, and it decays as AdamW does.
        or (_is_from_bitsandbytes(optimizer) and any(group.get("weight_decay") for group in groups))
    )
    return "adamw" if name == "adam" and decoupled else name


def of_optimizer(optimizer: Any) -> dict[str, Any]:
    """All but the learning rate."""
    name = _name(_unwrapped(optimizer))
    groups = list(_trained_groups(optimizer).values())
    if name == "sgd" and _is_from_bitsandbytes(_unwrapped(optimizer)):
        groups = [{**group, "momentum": group["betas"][0]} for group in groups]
    found: dict[str, Any] = {"opt_name": name}
    for entry, keys in _KEYS.get(name, _OTHER_KEYS).items():
        for index, key in enumerate(keys):
            holders = [group for group in groups if entry in group]
            values = [as_number(group[entry][index] if len(keys) > 1 else group[entry]) for group in holders]
            if entry == "weight_decay":
                # Biases and norms are exempt in a group of their own.
                values = [value for value in values if value] or values
            # OneCycleLR and CyclicLR vary the momentum, so it has no one value.
            cycled = entry in ("betas", "momentum") and index == 0 and any("max_momentum" in each for each in holders)
            found[key] = None if cycled else _one_or_all(values)
    return found


def current_rate(optimizer: Any) -> Any:
    """Of the first group that trains. It may be a tensor, or None if it cannot be seen."""
    return next((group["lr"] for group in _trained_groups(optimizer).values()), None)


def _base_rate(scheduler: Any, index: int, group: dict[str, Any]) -> float | None:
    rate = scheduler.base_lrs[index] if hasattr(scheduler, "base_lrs") else group.get("initial_lr")
    rate = group.get("max_lr", rate)
    return None if rate is None else as_number(rate)


def of_scheduler(
    optimizer: Any, scheduler: Any, unit: Literal["steps", "epochs"] | None, run_length: int | None
) -> dict[str, Any]:
    """The learning rate and its schedule. The scheduler advances once in each `unit`; None if that is not known."""
    groups = _trained_groups(optimizer)
    if scheduler is None or type(scheduler).__name__ == "ReduceLROnPlateau":
        return {"opt_base_learning_rate": _one_or_all(as_number(group["lr"]) for group in groups.values())}
    if declared := [each for index in groups if (each := _deepspeed.schedule_of(scheduler, index))]:
        return _of_schedules(declared, [each.peak for each in declared], unit, run_length)
    # Groups with one base rate and one function share a curve, and following a curve takes up to a second.
    described = {}
    by_function = type(scheduler).__name__ == "LambdaLR"
    schedules = []
    for index, group in groups.items():
        curve = curve_of(scheduler, index)
        if curve is None:
            continue
        # The other classes compute each rate from the last, and so keep a rate that was set by hand.
        if not by_function and not math.isclose(curve(scheduler.last_epoch), float(group["lr"]), rel_tol=1e-6):
            return {}
        source = (scheduler.base_lrs[index], scheduler.lr_lambdas[index]) if by_function else index
        if source not in described:
            described[source] = describe(curve, run_length)
        if schedule := described[source]:
            schedules.append(schedule)
    bases = [_base_rate(scheduler, index, group) for index, group in groups.items()]
    if len(schedules) < len(groups):
        return {} if None in bases else {"opt_base_learning_rate": _one_or_all(bases)}
    return _of_schedules(schedules, bases, unit, run_length)


def _of_schedules(
    schedules: Sequence[Schedule], bases: Sequence[float | None], unit: str | None, run_length: int | None
) -> dict[str, Any]:
    """There is one schedule and one base rate for each group."""

    def of_all(field: str) -> Any:
        return _one_or_all(getattr(each, field) for each in schedules)

    # The curve's arithmetic rounds, and some rules compare the rate exactly.
    peaks = (base if base and math.isclose(base, each.peak) else each.peak for base, each in zip(bases, schedules))
    found = {"opt_base_learning_rate": _one_or_all(peaks)}
    if unit is not None:
        found["opt_end_learning_rate"] = _one_or_all(float(f"{each.end:.15g}") for each in schedules)
        found[f"opt_learning_rate_warmup_{unit}"] = of_all("warmup_steps")
        found["opt_learning_rate_decay_schedule"] = of_all("name")
    if unit == "steps":
        found["opt_learning_rate_decay_steps"] = of_all("decay_steps")
        lengths = (each.warmup_steps + each.decay_steps if each.decay_steps else run_length for each in schedules)
        found["opt_learning_rate_training_steps"] = _one_or_all(lengths)
    return found


def of_adapters(model: Any) -> dict[str, Any]:
    """The settings of the active LoRA layers of PEFT, if there are any."""
    adapters = [
        (layer, name)
        for layer in model.modules()
        if isinstance(getattr(layer, "lora_alpha", None), dict)
        for name in layer.active_adapters
        if name in layer.lora_alpha
    ]
    return {
        "lora_rank": _one_or_all(layer.r[name] for layer, name in adapters),
        "lora_alpha": _one_or_all(layer.lora_alpha[name] for layer, name in adapters),
        "lora_dropout": _one_or_all(getattr(layer.lora_dropout[name], "p", 0.0) for layer, name in adapters),
    }
