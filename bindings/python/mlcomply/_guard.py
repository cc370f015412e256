"""The guard, and which one is in force."""

from __future__ import annotations

import atexit
import contextlib
import ctypes
import io
import math
import os
import sys
import threading
import time
from collections import Counter
from types import TracebackType
from typing import Literal

from mlcomply import _native
from mlcomply._errors import Error

# The last is in force. A disabled guard is not among them.
guards: list[ScopedLogger] = []

# A rank that has failed and does not end keeps its whole job from ending.
_READER_WAIT_AFTER_FAILURE_S = 10.0


def rank() -> int:
    """This process's place in its job, as torchrun, Lightning, MPI or Slurm say; 0 outside a job."""
    return int(_native.library().mlcomply_rank())


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def enabled() -> bool:
    """Whether log calls are written. Use it to skip work that only they need."""
    return bool(guards) and guards[-1].writes


def flush() -> None:
    """Writes every per-step record, and raises if the log is incomplete."""
    if enabled() and (error := guards[-1].flush()):
        raise error


class ScopedLogger:
    """Within its `with` block, the calls of this package and of its mllog go to one checked log.

    With `live_check="abort"`, the call whose record certainly fails the log raises ComplianceError. Other failures,
    such as a full disk, are printed and do not stop the run; they raise Error when the block ends. If an exception
    ends a run that has started, the log gets its run_stop, with the status "aborted".
    """

    def __init__(
        self,
        model: str,
        *,
        enabled: bool = True,
        usage: str | None = None,
        ruleset: str | None = None,
        file: str | os.PathLike[str] | None = None,
        if_exists: Literal["fail", "append", "overwrite"] = "fail",
        live_check: Literal["off", "warn", "abort"] = "warn",
        rules: str | os.PathLike[str] | None = None,
        all_ranks: bool = False,
    ) -> None:
        self.file = None if file is None else os.path.abspath(file)
        self.prints = self.file in (None, "/dev/stdout")
        self.writes = False
        self.running = False
        self.may_block = False  # Whether the log has a reader, who may be slow.
        self._enabled = enabled
        self._all_ranks = all_ranks
        self._settings = {"model": model, "usage": usage, "ruleset": ruleset, "file": self.file}
        rule_file = None if rules is None else os.fspath(rules)
        self._settings |= {"if_exists": if_exists, "live_check": live_check, "rules": rule_file}
        self._handle = ctypes.c_void_p()
        self._aborted = False
        self._calling: set[int] = set()  # The threads with a call that has not seen its record written.
        self._gives_up = False
        self.site_runs: Counter[int | None] = Counter()  # How often each place has read a device the slow way.

    def __enter__(self) -> ScopedLogger:
        if self in guards:
            raise Error("this guard is open already")
        if self._enabled:
            self.running = self._aborted = self._gives_up = False
            self._calling.clear()
            self.site_runs.clear()
            self.library = _native.library()
            writes = self._all_ranks or rank() == 0
            if guards and guards[-1].may_block:
                guards[-1].flush()  # It may write to the same place, where its records belong first.
            self._open()
            self.writes = writes
            self.may_block = writes and (self.prints or not os.path.isfile(self.file or ""))
            guards.append(self)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self not in guards:
            return
        failed = error is not None and not (isinstance(error, SystemExit) and not error.code)
        in_force = guards[-1] is self and self.writes
        try:
            if in_force:
                self._finish(error, failed)
        finally:
            # After a failure, a GPU may be in a collective whose peer has died.
            if in_force and (failed or self._gives_up):
                self.library.mlcomply_python_limit_wait_at_close()
            guards.remove(self)
            handle, self._handle = self._handle, ctypes.c_void_p()
            code = self.library.mlcomply_close(handle)
        # sys.exit(0) must not hide a failed log, and nothing else must be hidden by one.
        if code and not failed:
            raise _native.failure(code)

    def _finish(self, error: BaseException | None, failed: bool) -> None:
        # A program that a signal is ending does not wait for a reader who has stopped.
        signalled = threading.get_ident() in self._calling or isinstance(error, (KeyboardInterrupt, SystemExit))
        self._gives_up = signalled and bool(self.library.mlcomply_python_is_behind())
        if self.prints and not self._gives_up:
            self.flush_host_output()
        if error is not None and self.running:
            self.library.mlcomply_log(b"run_stop", b'{"status": "aborted"}', b"mlcomply", ctypes.c_int64(0))
        if not self._gives_up:
            self.flush(_READER_WAIT_AFTER_FAILURE_S if failed else math.inf)

    def _open(self) -> None:
        texts = {name: _native.c_text(text) for name, text in self._settings.items() if text}
        options = _native.Options(size=ctypes.sizeof(_native.Options), all_ranks=self._all_ranks, **texts)
        worker = worker_start_method()
        if code := self.library.mlcomply_python_open(ctypes.byref(options), bool(worker), ctypes.byref(self._handle)):
            raise _native.failure(code)
        if worker in ("fork", "forkserver"):
            import multiprocessing.util

            # Such a worker ends in os._exit, which skips atexit.
            multiprocessing.util.Finalize(None, _close_in_worker, exitpriority=-1000)

    def flush_host_output(self) -> None:
        """What the program has printed comes before the record. If that fails, the library's own write says why."""
        try:
            sys.stdout.flush()
        except OSError as error:
            # One without a number comes from a signal handler, as TimeoutError does.
            if error.errno is None and not isinstance(error, io.UnsupportedOperation):
                raise
        except (AttributeError, ValueError, RuntimeError):
            pass  # There is no stream, it is closed, or this is a signal handler that has interrupted a print.

    def flush(self, limit_s: float = math.inf) -> Error | None:
        self.begin_call()
        code = self.library.mlcomply_flush()
        error = _native.failure(code) if code else None
        return self._wait_for_reader(limit_s) or error

    def begin_call(self) -> bool:
        """Returns whether a signal has interrupted an earlier call of this thread."""
        thread = threading.get_ident()
        interrupted = thread in self._calling
        self._calling.add(thread)
        return interrupted

    def after_call(self, code: int, interrupted: bool) -> None:
        # Once, so that the calls of a `finally` clause still go through.
        error = _native.failure(code) if code == _native.NOT_COMPLIANT and not self._aborted else None
        # The last records of a signal handler and of `finally` clauses do not wait for a reader who has stopped.
        if self.may_block and not (interrupted and self.library.mlcomply_python_is_behind()):
            self._wait_for_reader()
        if error:
            self._aborted = True
            raise error

    def _wait_for_reader(self, limit_s: float = math.inf) -> Error | None:
        """Waits here and not in the library, so that signal handlers run. They may log, and they may raise."""
        error = None
        deadline = time.monotonic() + limit_s
        while self.library.mlcomply_python_is_behind() and time.monotonic() < deadline:
            if code := self.library.mlcomply_flush():
                error = _native.failure(code)
        self._calling.discard(threading.get_ident())
        return error


def worker_start_method() -> str | None:
    """How multiprocessing has started this process, if it has. A pool ends its workers with SIGTERM."""
    module = sys.modules.get("multiprocessing")
    return None if module is None or module.parent_process() is None else str(module.get_start_method())


def _after_fork() -> None:
    for guard in guards:
        guard.running = False


def _close_at_exit() -> None:
    while guards:
        # The library has printed it.
        with contextlib.suppress(Error):
            guards[-1].__exit__(None, getattr(sys, "last_value", None), None)


def _close_in_worker() -> None:
    # This runs before the worker's other threads are joined, and they may still log.
    if all(thread.daemon or thread is threading.current_thread() for thread in threading.enumerate()):
        _close_at_exit()


os.register_at_fork(after_in_child=_after_fork)
atexit.register(_close_at_exit)
