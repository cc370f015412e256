"""Writes and checks MLPerf Training logs. `mlcomply.mllog` is a drop-in for `mlperf_logging.mllog`."""

from mlcomply._deferred import log_deferred
from mlcomply._diff import Diff, Difference, diff
from mlcomply._dumps import OperatorDump
from mlcomply._errors import ComplianceError, Error
from mlcomply._guard import ScopedLogger, enabled, flush, rank
from mlcomply._records import end, log, log_step, start
from mlcomply._summaries import SummaryWriter
from mlcomply._verdicts import Audit, Finding, InferenceReport, InferenceResult, Report, Score, audit, check, score
from mlcomply._workflow import (
    Assembly,
    Comparison,
    InferencePlan,
    Package,
    Plan,
    Profile,
    Ranking,
    RoundAudit,
    assemble,
    audit_round,
    compare,
    pack,
    plan,
    show,
)

__all__ = [
    "Assembly",
    "Audit",
    "Comparison",
    "ComplianceError",
    "Diff",
    "Difference",
    "Error",
    "Finding",
    "InferenceReport",
    "InferenceResult",
    "OperatorDump",
    "Package",
    "InferencePlan",
    "Plan",
    "Ranking",
    "Profile",
    "Report",
    "RoundAudit",
    "ScopedLogger",
    "Score",
    "SummaryWriter",
    "assemble",
    "audit",
    "audit_round",
    "check",
    "compare",
    "diff",
    "enabled",
    "end",
    "flush",
    "log",
    "log_deferred",
    "log_step",
    "pack",
    "plan",
    "rank",
    "score",
    "show",
    "start",
]
