"""Asks the checker what a benchmark needs, so that the rule files stay the only copy of its keys and its target."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

from mlcomply import _native
from mlcomply._errors import Error

_MARKER = ":::MLLOG "

# Earlier rounds, and HPC, count blocks in whole epochs.
_FIRST_ROUND = {"training": (3, 1), "demo": (1, 0)}


def first_values(path: str | None) -> dict[str, Any]:
    """The value of each key's first record in a log. A line that cannot be read is left for the checker to report."""
    values: dict[str, Any] = {}
    if path is None or not os.path.isfile(path):
        return values
    with open(path, encoding="utf-8", errors="replace") as log:
        for line in log:
            try:
                record = json.loads(line.partition(_MARKER)[2])
                values.setdefault(record["key"], record["value"])
            except (ValueError, KeyError, TypeError):
                continue
    return values


class Rules:
    """The rules of one benchmark in one round. Without a round, it is the one that `mlcomply check` would infer."""

    def __init__(self, benchmark: str, usage: str | None, ruleset: str | None, rule_file: str | None) -> None:
        self.benchmark, self.usage, self.ruleset = benchmark, usage, ruleset
        self._rule_files = [] if rule_file is None else [rule_file]
        preview = self._preview({})
        self.usage, self.ruleset = preview["usage"], preview["ruleset"]
        self.progress_key: str = preview["progress"]  # The metadata that the convergence test reads.
        self.epoch_unit: str = preview["epoch_unit"]  # "epochs", "samples" or "tokens".
        first = _FIRST_ROUND.get(preview["usage"])
        if first is None or tuple(map(int, preview["ruleset"].split("."))) < first:
            raise Error(
                f"the callback serves training rounds from 3.1.0 on, not {self.usage} {self.ruleset}; "
                "choose another ruleset, or log with mlcomply.log"
            )

    def missing_keys(self, settings: Mapping[str, object]) -> list[str]:
        """The keys that a log with only these records lacks."""
        return list(self._preview(settings)["missing_keys"])

    def reached(self, settings: Mapping[str, object], quality: float) -> bool | None:
        """Whether this eval_accuracy meets the target. None if the rules name no target.

        It is the closed division's target. The open division must reach the same quality, but most of its official
        rules check only a bound that any value meets.
        """
        preview = self._preview({**settings, "submission_division": "closed", "eval_accuracy": quality})
        return None if preview["target_reached"] is None else bool(preview["target_reached"])

    def _preview(self, values: Mapping[str, object]) -> Any:
        options = {"usage": self.usage, "ruleset": self.ruleset, "rules": self._rule_files}
        values = {"submission_benchmark": self.benchmark, **values}
        return _native.ask("mlcomply_python_preview", self.benchmark, values=values, **options)[0]
