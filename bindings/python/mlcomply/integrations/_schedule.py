"""Describes a learning rate schedule by the rates that it gives, whatever it is called."""

from __future__ import annotations

import bisect
import math
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

# The rate of a parameter group after a number of steps.
Curve = Callable[[int], float]

# A decay may outlast the run. It is followed this far, which is beyond the 1,200,000 steps of the benchmarks' longest.
_FURTHEST = 2_000_000
_DECAYS: dict[str, Callable[[float], float]] = {
    "cosine with linear warmup": lambda part: (1 + math.cos(math.pi * part)) / 2,
    "linear with linear warmup": lambda part: 1 - part,
}


@dataclass(frozen=True)
class Schedule:
    """A warm-up to `peak`, and then a decay to `end`. A constant rate has no decay steps."""

    name: str
    peak: float
    end: float
    warmup_steps: int
    decay_steps: int


def as_number(setting: Any) -> float:
    """A tensor of 32 bits gives the shortest decimal that it is the rounding of, since that is what was set."""
    number = float(setting)
    if str(getattr(setting, "dtype", "")).endswith("float32"):
        for digits in range(1, 10):
            if struct.pack("f", short := float(f"{number:.{digits}g}")) == struct.pack("f", number):
                return short
    return number


def curve_of(scheduler: Any, group: int) -> Curve | None:
    """The curve of one of PyTorch's schedulers, without stepping it. None for a class whose formula is not known."""
    kind = type(scheduler)
    if kind.__module__ != "torch.optim.lr_scheduler":
        return None
    if kind.__name__ == "SequentialLR":
        starts = [0, *scheduler._milestones]
        parts = [curve for each in scheduler._schedulers if (curve := curve_of(each, group))]

        def in_sequence(step: int) -> float:
            index = bisect.bisect_right(starts, step) - 1
            return parts[index](step - starts[index])

        return in_sequence if len(parts) == len(starts) else None
    formula = _FORMULAS.get(kind.__name__)
    if formula is None:
        return None
    base = as_number(scheduler.base_lrs[group])
    return lambda step: float(formula(scheduler, group, base, step))


def _cosine(scheduler: Any, group: int, base: float, step: int) -> Any:
    return scheduler.eta_min + (base - scheduler.eta_min) * (1 + math.cos(math.pi * step / scheduler.T_max)) / 2


def _linear(scheduler: Any, group: int, base: float, step: int) -> Any:
    part = min(step / scheduler.total_iters, 1)
    return base * (scheduler.start_factor * (1 - part) + scheduler.end_factor * part)


_FORMULAS: dict[str, Callable[[Any, int, float, int], Any]] = {
    "LambdaLR": lambda it, group, base, step: base * it.lr_lambdas[group](step),
    "ConstantLR": lambda it, group, base, step: base * (it.factor if step < it.total_iters else 1),
    "PolynomialLR": lambda it, group, base, step: base * (1 - min(step / it.total_iters, 1)) ** it.power,
    "CosineAnnealingLR": _cosine,
    "LinearLR": _linear,
}


def describe(curve: Curve, run_steps: int | None) -> Schedule | None:
    """The schedule that the curve follows through a run of so many steps, or None if it has another shape."""
    try:
        return _fit(curve, run_steps)
    except (ArithmeticError, AssertionError, LookupError, TypeError, ValueError):
        return None  # The user's function is not defined beyond the run.


def _fit(curve: Curve, run_steps: int | None) -> Schedule | None:
    furthest = max(run_steps or 0, _FURTHEST)
    top = _last_of_slope(curve, 0, furthest, 1)
    peak = curve(top)
    if not peak > 0 or not _follows(curve, 0, top, lambda part: 1 - part):
        return None
    # A warm-up of (step + 1) / n is at the peak one step before the decay starts from there.
    repeats_peak = math.isclose(curve(top + 1), peak, rel_tol=1e-15)
    start = top + repeats_peak
    bottom = _last_of_slope(curve, start, furthest, -1)
    end = curve(bottom)
    rest = _samples(bottom, max(bottom, (run_steps or furthest) - 1))
    if not all(math.isclose(curve(step), end, rel_tol=1e-9, abs_tol=1e-9 * peak) for step in rest):
        return None
    if bottom == start:
        warmup = top + (top > 0 and math.isclose(curve(0) * (top + 1), peak))
        return Schedule("constant with linear warmup" if warmup else "constant", peak, peak, warmup, 0)
    # Two steps lie on either shape.
    names = [name for name, shape in _DECAYS.items() if _follows(curve, start, bottom, shape)]
    return Schedule(names[0], peak, end, start, bottom - start) if len(names) == 1 else None


def _last_of_slope(curve: Curve, step: int, furthest: int, direction: int) -> int:
    rate = curve(step)
    while step < furthest and ((following := curve(step + 1)) - rate) * direction > 1e-15 * abs(rate):
        step, rate = step + 1, following
    return step


def _samples(first: int, last: int) -> set[int]:
    # A prime number of intervals, so that a periodic curve does not hide between them.
    return {first + (last - first) * index // 97 for index in range(98)}


def _follows(curve: Curve, first: int, last: int, shape: Callable[[float], float]) -> bool:
    """Whether the curve goes from its first rate to its last as `shape` goes from 1 to 0."""
    before, after = curve(first), curve(last)
    return first == last or all(
        abs(curve(step) - after - (before - after) * shape((step - first) / (last - first)))
        <= 1e-6 * abs(before - after)
        for step in _samples(first, last)
    )
