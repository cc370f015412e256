"""One run on all ranks: they start together, stop together, and raise together. It knows no framework."""

from __future__ import annotations

import atexit
import math
from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar

from mlcomply._deferred import log_deferred
from mlcomply._errors import ComplianceError, Error
from mlcomply._guard import guards
from mlcomply._notices import say
from mlcomply._records import log_step
from mlcomply.integrations._options import Options
from mlcomply.integrations._run_log import Progress, RunLog

_Result = TypeVar("_Result")


class Ranks(Protocol):
    rank: int

    def gather(self, value: Any) -> list[Any]:
        """Every rank's value. It is a barrier, which each rank reaches after its device has finished."""

    def mean(self, value: Any) -> Any:
        """The mean of a scalar tensor over the ranks that have one. It is None on the others. It waits for no GPU."""


def _agree(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-6) or (math.isnan(one) and math.isnan(other))


class Run:
    """Every rank makes the same calls. Rank 0 alone logs. Within a step, no call waits for a GPU."""

    # The Trainer tells no callback of an exception, so a run may be left open.
    _unfinished: Run | None = None

    def __init__(self, options: Options, ranks: Ranks, progress: Progress) -> None:
        self._options = options
        self._ranks = ranks
        self._log: RunLog | None = None
        self._in_block = False
        self._open = False
        self.progress = progress  # The caller keeps it up to date.
        self.running = False

    def start(self, observe: Callable[[], Mapping[str, object]], time_ms: int | None = None) -> None:
        """Opens the log and starts the clock. `observe` gives the settings, with None for those that it cannot see.

        If data has been read already, `time_ms` is a moment before that, and the clock runs from there.
        """
        if Run._unfinished is not None:
            Run._unfinished.abandon()
        if not self._options.enabled or not self._on_rank_0(lambda: self._initialise(observe)):
            return
        self._open, Run._unfinished = True, self
        atexit.register(self.abandon)
        self._with_log(lambda log: log.start(time_ms))
        self.running = True

    def _initialise(self, observe: Callable[[], Mapping[str, object]]) -> bool:
        if self._options.benchmark is None and not guards:
            say("nothing is logged, as the callback names no benchmark and no ScopedLogger is open")
            return False
        self._log = RunLog(self._options)
        self._log.initialise(observe(), self.progress)
        return True

    def say_once(self, message: str) -> None:
        if self._log:
            self._log.say_once(message)

    def begin_step(self) -> None:
        if self.running and not self._in_block:
            self._in_block = True
            if self._log:
                self._log.begin_block(self.progress)

    def logs_step(self, step: int) -> bool:
        """Whether the loss and the learning rate of that step are logged. All ranks give the same answer."""
        every = self._options.loss_every_n
        return self.running and every > 0 and step % every == 0

    def log_number(self, key: str, value: Any, step: int) -> None:
        """A tensor is not waited for, and None is not logged."""
        if self._log is None or value is None:
            return
        if hasattr(value, "device"):
            log_deferred(key, value, step)
        else:
            log_step(key, value, step)

    def log_loss(self, loss: Any, step: int) -> None:
        """Logs the mean over the ranks. A rank without a loss gives None."""
        self.log_number("train_loss", self._ranks.mean(loss), step)

    def observe(self, observe: Callable[[], Mapping[str, object]]) -> None:
        """Logs the settings that have changed since the start."""
        if self.running:
            self._with_log(lambda log: log.observe(observe()))

    def begin_evaluation(self, samples: int | None, time_ms: int | None = None) -> None:
        if self.running:
            self._in_block = False
            self._with_log(lambda log: log.begin_evaluation(self.progress, samples, time_ms))

    def end_evaluation(self, metric: str, metrics: Mapping[str, Any]) -> bool:
        """Whether training should stop."""
        if not self.running:
            return False
        values = self._ranks.gather(float(metrics[metric]) if metric in metrics else None)

        def end(log: RunLog) -> bool:
            quality = values[0]
            if quality is None:
                log.refuse(f"the evaluation has no {metric}; give metric= one of: {', '.join(metrics)}")
            elif not all(each is None or _agree(each, quality) for each in values):
                log.refuse(
                    f"{metric} differs between the ranks, so it is not logged; reduce it over them, "
                    "in Lightning with self.log(..., sync_dist=True)"
                )
                quality = None
            return log.end_evaluation(self.progress, quality)

        self.running = not self._with_log(end)
        return not self.running and self._options.stop_at_target

    def finish(self) -> None:
        """Training has ended on every rank."""
        if self._open:
            self._ranks.gather(None)
            self._on_rank_0(lambda: self._close(None))
            self._close(None)

    def abandon(self, error: BaseException | None = None) -> None:
        """Ends the run on this rank alone, since the others may be gone."""
        self._close(error or Error("the run was left unfinished"))

    def _close(self, error: BaseException | None) -> None:
        log, self._log = self._log, None
        self.running = self._open = False
        if Run._unfinished is self:
            Run._unfinished = None
            atexit.unregister(self.abandon)
        if log:
            log.close(self.progress, error)

    def _with_log(self, action: Callable[[RunLog], _Result]) -> _Result | None:
        return self._on_rank_0(lambda: action(self._log) if self._log else None)

    def _on_rank_0(self, action: Callable[[], _Result]) -> _Result:
        """Every rank gets rank 0's result, or its failure, so that none is left waiting at a barrier."""
        result = failure = None
        try:
            if self._ranks.rank == 0:
                result = action()
        except Exception as error:
            kind = ComplianceError if isinstance(error, ComplianceError) else Error
            self.abandon(error)
            self._ranks.gather((None, kind(f"on rank 0: {error}")))
            raise
        result, failure = self._ranks.gather((result, None))[0]
        if failure is not None:
            self.abandon(failure)
            raise failure
        return result  # type: ignore[no-any-return]
