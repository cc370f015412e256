"""The records of one run, as rank 0 writes them. It knows no framework."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from mlcomply import _job
from mlcomply._errors import ComplianceError, Error
from mlcomply._guard import ScopedLogger, guards
from mlcomply._json import encode
from mlcomply._notices import say
from mlcomply._records import log
from mlcomply.integrations._options import Options
from mlcomply.integrations._rules import Rules, first_values

Progress = Mapping[str, float]

_LIFECYCLE = frozenset(
    (
        "eval_accuracy",
        *(f"{name}_{end}" for name in ("init", "run", "block", "epoch", "eval") for end in ("start", "stop")),
    )
)
_ARGUMENTS = {"submission_org": "org", "submission_platform": "platform", "cache_clear": "cache_clear"}


def _as_logged(value: object) -> Any:
    return json.loads(encode(value))


class RunLog:
    """Writes to the open guard, or else to one of its own."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._owns_guard = not guards
        if guards:
            self._guard = guards[-1]
            self._rules = self._rules_of_open_guard()
        else:
            assert options.benchmark is not None
            self._rules = Rules(options.benchmark, options.usage, options.ruleset, options.rules)
            self._guard = ScopedLogger(
                options.benchmark,
                usage=self._rules.usage,
                ruleset=self._rules.ruleset,
                file=options.file,
                if_exists=options.if_exists,
                live_check=options.live_check,
                rules=options.rules,
                all_ranks=True,  # The framework has said that this is rank 0.
            ).__enter__()
        self._logged = first_values(self._guard.file)
        self._said: set[str] = set()
        self._running = self._in_block = self._in_evaluation = False

    def _rules_of_open_guard(self) -> Rules:
        settings = self._guard._settings
        for name, given in (("model", self._options.benchmark), ("file", self._options.file)):
            if given not in (None, settings[name]):
                raise Error(
                    f"the callback names {given}, but the open ScopedLogger has {settings[name] or 'no file'}; "
                    "leave that argument out of the callback"
                )
        return Rules(str(settings["model"]), settings["usage"], settings["ruleset"], settings["rules"])

    def say_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            say(message)

    def refuse(self, message: str) -> None:
        """Reports what will fail the log. It stops the run if the caller asked for that."""
        if self._owns_guard and self._options.live_check == "abort":
            raise ComplianceError(message)
        self.say_once(message)

    def initialise(self, observed: Mapping[str, object], progress: Progress) -> None:
        """Logs all that precedes init_stop, except what the log holds already."""
        step = int(progress["step_num"])
        continues = "run_start" in self._logged
        if "run_stop" in self._logged or (continues and self._owns_guard and step == 0):
            raise Error(f"{self._guard.file} already holds a run; give each run a file of its own")
        given = {key: value for key, value in self._options.settings.items() if value is not None}
        opening: dict[str, object] = {"submission_benchmark": self._rules.benchmark}
        if "submission_division" not in self._logged:
            opening["submission_division"] = "closed"
        opening |= {key: given.pop(key) for key in list(given) if key.startswith("submission_") or key == "cache_clear"}
        for key, value in opening.items():
            self._log_setting(key, value, self._options.created_ms)
        if "init_start" not in self._logged:
            self._log_setting("init_start", None, self._options.created_ms)
        self.observe(observed)
        self.observe(self._synonyms_asked_for(observed))
        if not continues:
            self.observe({"init_checkpoint_step": step})
            if step:
                say(f"the run resumes at step {step}, and the time in this log leaves out the steps before it")
        for key, value in given.items():
            # The first evaluation may yet show eval_samples.
            if observed.get(key) is None and key not in ("eval_samples", "init_checkpoint_step"):
                self._log_setting(key, value)
        per_step = {"train_loss", "opt_learning_rate"} if self._options.loss_every_n else set()
        # A caller that has seen the evaluation's data names eval_samples, even if it has found no value.
        unseen = {"eval_samples"} - {key for key, value in observed.items() if value is None}
        self._report_missing(later=unseen | per_step)
        if self._rules.progress_key not in self._metadata(progress):
            say(
                f"the convergence test of {self._rules.benchmark} reads {self._rules.progress_key}, which the "
                "callback cannot count; give it the batch size and the data's size in settings="
            )
        if self._options.target is None and self._rules.reached(self._settings(), 0) is None:
            say(
                f"the rules of {self._rules.benchmark} give no target for eval_accuracy, so the run will end as "
                "aborted; give the callback a target="
            )

    def _synonyms_asked_for(self, observed: Mapping[str, object]) -> dict[str, object]:
        """Some benchmarks want an observed value under a key of their own."""
        warmup = observed.get("opt_learning_rate_warmup_steps")
        synonyms = {
            "num_warmup_steps": warmup,
            "start_warmup_step": None if warmup is None else 0,  # No other warm-up is recognised.
            "opt_weight_decay": observed.get("opt_lamb_weight_decay_rate"),
        }
        return {key: synonyms[key] for key in self._rules.missing_keys(self._settings()) if key in synonyms}

    def observe(self, observed: Mapping[str, object]) -> None:
        """Logs the values that are new. One that has changed is logged again, which the check then reports."""
        for key, value in observed.items():
            if value is None:
                continue
            given = self._options.settings.get(key)
            if isinstance(value, str) and isinstance(given, str) and value.lower() == given.lower():
                value = given
            elif given is not None and _as_logged(given) != _as_logged(value):
                self.say_once(f"{key} is logged as it runs, {encode(value)}, and not as given, {encode(given)}")
            self._log_setting(key, value)

    def _log_setting(self, key: str, value: object, time_ms: int | None = None) -> None:
        left_to_caller = key in self._options.settings and self._options.settings[key] is None
        if not left_to_caller and (key not in self._logged or self._logged[key] != _as_logged(value)):
            self._logged[key] = _as_logged(value)
            log(key, value, time_ms=time_ms)

    def _settings(self) -> dict[str, object]:
        return {key: value for key, value in self._logged.items() if key not in _LIFECYCLE}

    def _report_missing(self, later: set[str]) -> None:
        expected = _LIFECYCLE | later | self._options.settings.keys()
        # Launch scripts log this from a step of their own, and the job's check says so if they do not.
        if self._guard.prints and _job.is_reachable():
            expected |= {"cache_clear"}
        missing = [key for key in self._rules.missing_keys(self._settings()) if key not in expected]
        if not missing:
            return
        arguments = [f"{_ARGUMENTS[key]}=..." for key in missing if key in _ARGUMENTS]
        if others := [f'"{key}": ...' for key in missing if key not in _ARGUMENTS]:
            arguments.append(f"settings={{{', '.join(others)}}}")
        self.refuse(
            f"{self._rules.benchmark} in round {self._rules.ruleset} needs records that the callback cannot observe; "
            f"give it {', '.join(arguments)}"
        )

    def _metadata(self, progress: Progress) -> Progress:
        """The progress, with epoch_num in the unit of the benchmark's convergence test."""
        if self._rules.epoch_unit == "epochs":
            return progress
        metadata = {key: value for key, value in progress.items() if key != "epoch_num"}
        per_sample = 1 if self._rules.epoch_unit == "samples" else self._logged.get("max_sequence_length")
        if "samples_count" in progress and isinstance(per_sample, int):
            metadata["epoch_num"] = progress["samples_count"] * per_sample
        return metadata

    def start(self, time_ms: int | None) -> None:
        for key in ("init_stop", "run_start"):
            if key not in self._logged:
                self._log_setting(key, None, time_ms)
        self._running = self._guard.running = True

    def begin_block(self, progress: Progress) -> None:
        self._in_block = True
        log("block_start", metadata=self._metadata(progress))

    def begin_evaluation(self, progress: Progress, samples: int | None, time_ms: int | None) -> None:
        self.observe({"eval_samples": samples})
        if "eval_samples" not in self._logged:
            if "eval_samples" in self._options.settings:
                self._log_setting("eval_samples", self._options.settings["eval_samples"])
            else:
                self.refuse('the evaluation data has no length; give the callback settings={"eval_samples": ...}')
        self._end_intervals(progress, time_ms)
        self._in_evaluation = True
        log("eval_start", metadata=self._metadata(progress), time_ms=time_ms)

    def end_evaluation(self, progress: Progress, quality: float | None) -> bool:
        """Whether the target is reached. The run has then stopped."""
        self._end_intervals(progress)
        if quality is None:
            return False
        log("eval_accuracy", quality, self._metadata(progress))
        target = self._options.target
        reached = bool(target(quality) if target else self._rules.reached(self._settings(), quality))
        if reached:
            self._stop(progress, "success")
        return reached

    def _end_intervals(self, progress: Progress, time_ms: int | None = None) -> None:
        if self._in_block:
            self._in_block = False
            log("block_stop", metadata=self._metadata(progress), time_ms=time_ms)
        if self._in_evaluation:
            self._in_evaluation = False
            log("eval_stop", metadata=self._metadata(progress), time_ms=time_ms)

    def _stop(self, progress: Progress, status: str) -> None:
        self._running = False
        self._end_intervals(progress)
        log("run_stop", metadata={"status": status, **self._metadata(progress)})

    def close(self, progress: Progress, error: BaseException | None) -> None:
        """Ends a run that has not reached its target as aborted. A failed log does not hide `error`."""
        try:
            # A guard that has ended has written run_stop itself.
            if self._running and guards and guards[-1] is self._guard:
                self._stop(progress, "aborted")
        except ComplianceError:
            if error is None:
                raise
        finally:
            if self._owns_guard:
                self._guard.__exit__(None, error, None)
