"""The first tensor on which two dumps differ."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from mlcomply import _native
from mlcomply._native import Path


@dataclass(frozen=True)
class Difference:
    tensor: str
    step: int | None
    kind: Literal["values", "shape", "only_in_a", "only_in_b"]
    operator: str | None
    type: str | None
    inputs_agree: bool | None
    differing: int | None
    worst: dict[str, Any] | None


@dataclass(frozen=True)
class Diff:
    equal: bool
    compared: int
    differences: list[Difference]
    notes: list[str]
    json: dict[str, Any] = field(repr=False)  # All that --format json prints.


def diff(
    a: Path,
    b: Path,
    *,
    threshold: float = 1e-5,
    rtol: float = 0,
    only_first: bool = True,
    tensor_names: str | Sequence[str] = (),
    topo_file: Path | None = None,
    step: int | None = None,
    ignore_missing: bool = False,
) -> Diff:
    """Raises Error where the command exits with 2."""
    (answer,) = _native.ask(
        "mlcomply_diff",
        a,
        b,
        threshold=float(threshold),
        rtol=float(rtol),
        only_first=bool(only_first),
        tensor_names=[tensor_names] if isinstance(tensor_names, str) else list(tensor_names),
        topo_file=topo_file,
        step=step,
        ignore_missing=ignore_missing,
    )
    found = [Difference(**{each.name: one[each.name] for each in fields(Difference)}) for one in answer["differences"]]
    return Diff(answer["verdict"] == "equal", answer["compared"], found, answer["notes"], answer)
