"""Writes and checks MLPerf Training logs. `mlcomply.mllog` is a drop-in for `mlperf_logging.mllog`."""

from mlcomply._deferred import log_deferred
from mlcomply._errors import ComplianceError, Error
from mlcomply._guard import ScopedLogger, enabled, flush, rank
from mlcomply._records import end, log, log_step, start
from mlcomply._verdicts import Audit, Finding, Report, Score, audit, check, score

__all__ = [
    "Audit",
    "ComplianceError",
    "Error",
    "Finding",
    "Report",
    "ScopedLogger",
    "Score",
    "audit",
    "check",
    "enabled",
    "end",
    "flush",
    "log",
    "log_deferred",
    "log_step",
    "rank",
    "score",
    "start",
]
