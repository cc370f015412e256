"""check, score and audit. Each raises Error where the command exits with 2."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, TypeVar, cast

from mlcomply import _native
from mlcomply._errors import Error
from mlcomply._native import Path

RcpPass = Literal["pruned_rcps", "full_rcps", "convex_rcps"]


@dataclass(frozen=True)
class Finding:
    severity: Literal["error", "warning", "advice"]
    rule: str
    key: str | None
    file: str
    line: int | None
    message: str
    help: str
    expected: str | None
    found: str | None
    excerpt: str | None
    repeats: int


@dataclass(frozen=True)
class _Verdict:
    path: str
    usage: str
    ruleset: str
    passed: bool
    findings: list[Finding]
    json: dict[str, Any] = field(repr=False)  # All that --format json prints.


@dataclass(frozen=True)
class Report(_Verdict):
    benchmark: str | None
    division: str | None
    records: int


@dataclass(frozen=True)
class Score(_Verdict):
    """Within an Audit it has no findings of its own."""

    system: str | None
    benchmark: str | None
    division: str | None
    minutes: float | None
    rcp: Literal["pass", "fail"] | None
    scaling: float
    joules: float | None
    score: float | None
    provisional: bool


@dataclass(frozen=True)
class _InferenceFigures:
    scenario: str | None
    value: float | None
    unit: str | None
    derived: bool
    power: float | None
    power_unit: str | None
    accuracy: dict[str, float | str | None]


@dataclass(frozen=True)
class InferenceReport(_InferenceFigures, Report):
    """What `check` gives for a LoadGen log or a result's folder."""


@dataclass(frozen=True)
class InferenceResult(_InferenceFigures, Score):
    """One of an Inference audit's results. Its `score` is its `value`, and it has no minutes."""


@dataclass(frozen=True)
class Audit(_Verdict):
    results: list[Score]


_Kind = TypeVar("_Kind", bound=_Verdict)


def _typed(kind: type[_Kind], answer: dict[str, Any]) -> _Kind:
    if answer["usage"] == "inference" and kind in (Report, Score):
        training = {"minutes": None, "rcp": None, "scaling": 1.0, "joules": None, "provisional": False}
        found = _typed(
            InferenceReport if kind is Report else InferenceResult, answer | training | {"score": answer["value"]}
        )
        return cast(_Kind, replace(found, json=answer))
    known = answer | {
        "passed": answer["verdict"] == "pass",
        "findings": [Finding(**each) for each in answer.get("findings", [])],
        "results": [_typed(Score, each) for each in answer.get("results", [])],
        "json": answer,
    }
    return kind(**{each.name: known[each.name] for each in fields(kind)})


def _paths(given: Path | Sequence[Path]) -> list[Path]:
    return [given] if isinstance(given, (str, os.PathLike)) else list(given)


def _ask(function: str, *paths: Path, **arguments: Any) -> Any:
    """`arguments` are the caller's locals. Its paths are left out, and its `inference` is spread."""
    options = arguments.pop("inference", {}) | arguments
    for name in options.keys() & {"rules", "previous", "logs"}:
        options[name] = _paths(options[name])
    for name in options.keys() & {"only", "ignore"}:
        options[name] = options[name] if isinstance(options[name], str) else list(options[name])
    for name in ("log", "folder", "organisation", "benchmark", "a", "b"):
        options.pop(name, None)
    answers = _native.ask("mlcomply_" + function, *paths, **options)
    # The last of several verdicts would hide the others. `show` may have an answer for each run of one file.
    if len(answers) > 1 and (function != "show" or os.path.isdir(paths[0])):
        raise Error(f"{os.fspath(paths[0])}: it holds {len(answers)} logs or results; call {function} for each")
    return answers[-1]


def check(
    log: Path,
    *,
    usage: str | None = None,
    ruleset: str | None = None,
    rules: Path | Sequence[Path] = (),
    config: Path | None = None,
    level: int = 2,
    partial: bool = False,
    werror: bool = False,
    strict: bool = False,
    only: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    **inference: str | bool,
) -> Report:
    """`inference` are the flags for MLPerf Inference, as in model="resnet"."""
    return _typed(Report, _ask("check", log, **locals()))


def score(
    folder: Path,
    *,
    usage: str | None = None,
    ruleset: str | None = None,
    rules: Path | Sequence[Path] = (),
    custom_rcps: Path | None = None,
    rcp_pass: RcpPass | None = None,
    bert_train_samples: bool = False,
    is_weak_scaling: bool = False,
    werror: bool = False,
    strict: bool = False,
    only: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    committee_factor: float | None = None,
    committee_factors: bool = False,
) -> Score:
    return _typed(Score, _ask("score", folder, **locals()))


def audit(
    organisation: Path,
    *,
    usage: str | None = None,
    ruleset: str | None = None,
    rules: Path | Sequence[Path] = (),
    rcp_bypass: bool = False,
    seed_checker_bypass: bool = False,
    rcp_bert_train_samples: bool = False,
    werror: bool = False,
    strict: bool = False,
    only: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    previous: Path | Sequence[Path] = (),
    custom_rcps: Path | None = None,
    rcp_pass: RcpPass | None = None,
    committee_factors: bool = False,
    **inference: str | bool,
) -> Audit:
    """`inference` are the flags for MLPerf Inference, as in skip_power_check=True."""
    return _typed(Audit, _ask("audit", organisation, **locals()))
