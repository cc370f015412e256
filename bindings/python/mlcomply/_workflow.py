"""From a plan to an upload, and the audit of a round. Each raises Error where the command exits with 2."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from mlcomply._native import Path
from mlcomply._verdicts import Audit, RcpPass, _ask, _typed


@dataclass(frozen=True)
class _Answer:
    json: dict[str, Any] = field(repr=False)  # All that --format json prints.


@dataclass(frozen=True)
class Plan(_Answer):
    benchmark: str
    ruleset: str
    batch: int | None
    passed: bool
    runs: int
    covered: bool
    mean: float | None
    limit: float | None
    settings: dict[str, Any]
    risk: float | None


@dataclass(frozen=True)
class InferencePlan(_Answer):
    benchmark: str
    ruleset: str
    seconds: float
    runs: list[dict[str, Any]]


@dataclass(frozen=True)
class Profile(_Answer):
    path: str
    benchmark: str | None
    settings: dict[str, Any]
    seconds: dict[str, float | None]
    throughput: float | None
    evaluations: list[dict[str, Any]] = field(repr=False)


@dataclass(frozen=True)
class Comparison(_Answer):
    a: Profile
    b: Profile
    differences: list[dict[str, Any]]
    gap: dict[str, float] | None


@dataclass(frozen=True)
class Ranking(_Answer):
    rank: int
    of: int
    results: list[dict[str, Any]]


@dataclass(frozen=True)
class Assembly(_Answer):
    passed: bool
    logs: list[dict[str, Any]]
    left_out: list[dict[str, str]]
    to_fill_in: list[dict[str, Any]]
    audit: Audit


@dataclass(frozen=True)
class Package(_Answer):
    """Its paths and its checksum are None if the submission was refused."""

    passed: bool
    archive: str | None
    checksum_file: str | None
    sha1: str | None
    audit: Audit


@dataclass(frozen=True)
class RoundAudit(_Answer):
    passed: bool
    audits: list[Audit]
    unchecked: list[str]
    markdown: str = field(repr=False)


_Kind = TypeVar("_Kind", bound=_Answer)


def _build(kind: type[_Kind], answer: dict[str, Any], **parts: object) -> _Kind:
    known = answer | {"passed": answer.get("verdict") == "pass", "json": answer} | parts
    return kind(**{each.name: known[each.name] for each in fields(kind)})


def plan(
    benchmark: str,
    batch: int | None = None,
    logs: Path | Sequence[Path] = (),
    *,
    usage: str | None = None,
    ruleset: str | None = None,
    rules: Path | Sequence[Path] = (),
    custom_rcps: Path | None = None,
    rcp_pass: RcpPass | None = None,
    **inference: Path | float,
) -> Plan | InferencePlan:
    """An Inference model takes flags such as scenario="Server" and qps=40, and gives an InferencePlan."""
    batch = None if batch is None else operator.index(batch)
    answer = _ask("plan", benchmark, **locals())
    return _build(InferencePlan, answer) if answer["usage"] == "inference" else _build(Plan, answer)


def show(
    log: Path,
    *,
    usage: str | None = None,
    ruleset: str | None = None,
    rules: Path | Sequence[Path] = (),
    **inference: str,
) -> Profile:
    """Of a job's output with several runs, it gives the last. "job.out#2" names the second."""
    return _build(Profile, _ask("show", log, **locals()))


def compare(
    a: Path,
    b: Path,
    *,
    usage: str | None = None,
    ruleset: str | None = None,
    rules: Path | Sequence[Path] = (),
    **inference: str,
) -> Comparison | Ranking:
    """It gives a Ranking if `b` is the folder of a round."""
    answer = _ask("compare", a, b, **locals())
    if "rank" in answer:
        return _build(Ranking, answer)
    sides = {side: _build(Profile, answer[side]) for side in "ab"}
    return _build(Comparison, answer, gap=answer.get("gap"), **sides)


def assemble(
    logs: Path | Sequence[Path],
    out: Path,
    *,
    system: str | None = None,
    system_json: Path | None = None,
    is_weak_scaling: bool = False,
    write_scaling: bool = False,
    generate_private_ids: bool = False,
    usage: str | None = None,
    ruleset: str | None = None,
    rules: Path | Sequence[Path] = (),
    one_system: bool = False,
    **inference: Path | bool,
) -> Assembly:
    answer = _ask("assemble", out, **locals())
    return _build(Assembly, answer, audit=_typed(Audit, answer["audit"]))


def pack(
    organisation: Path,
    *,
    password: str | None = None,
    password_file: Path | None = None,
    out_dir: Path | None = None,
    force: bool = False,
    overwrite: bool = False,
    usage: str | None = None,
    ruleset: str | None = None,
    rules: Path | Sequence[Path] = (),
    strict: bool = False,
    publish: Sequence[Path] = (),
    **inference: str | bool,
) -> Package:
    answer = _ask("pack", organisation, **locals())
    return _build(Package, answer, audit=_typed(Audit, answer["audit"]))


def audit_round(
    folder: Path,
    *,
    previous: Path | Sequence[Path] = (),
    only: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    report: Path | None = None,
    csv: Path | None = None,
    xlsx: Path | None = None,
    usage: str | None = None,
    ruleset: str | None = None,
    rules: Path | Sequence[Path] = (),
    rcp_bypass: bool = False,
    seed_checker_bypass: bool = False,
    rcp_bert_train_samples: bool = False,
    werror: bool = False,
    strict: bool = False,
    custom_rcps: Path | None = None,
    rcp_pass: RcpPass | None = None,
    committee_factors: bool = False,
) -> RoundAudit:
    """A submission that cannot be checked is listed in `unchecked`. It raises only if none can."""
    answer = _ask("audit_round", folder, **locals())
    return _build(RoundAudit, answer, audits=[_typed(Audit, each) for each in answer["audits"]])
