"""What `mlcomply run` does, from inside a program."""

from __future__ import annotations

import atexit
import contextlib
import os
import signal
import subprocess
import sys
import threading
from typing import IO, Literal, cast

from mlcomply import _job
from mlcomply._errors import Error
from mlcomply._native import PROGRAM, Path
from mlcomply._stand_in.startup import _mlcomply_finder as finder
from mlcomply.mllog import _handlers, mllog


class _Watcher:
    """The live check, in a process of its own, so that it serves this one's children too."""

    def __init__(self, flags: list[str]) -> None:
        self._owner = os.getpid()
        # Its own session spares it a Ctrl-C that the program may survive.
        self._process = subprocess.Popen(
            [PROGRAM, "watch-parent", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        self._answers = cast(IO[bytes], self._process.stdout)
        self.channel = self._answers.readline().decode().strip()
        if not self.channel:
            self._process.communicate()
            raise Error(f"the live check cannot start with {' '.join(flags)}; standard error says why")
        self._thread = threading.Thread(target=self._obey, name="mlcomply", daemon=True)
        # The thread inherits the mask, and so takes none of the program's signals.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        try:
            self._thread.start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        atexit.register(self._conclude)

    def _obey(self) -> None:
        if not self._answers.read():
            return
        # An exception could be caught, and this thread cannot raise one in the others.
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(1)

    def _conclude(self) -> None:
        if os.getpid() != self._owner:
            return
        with contextlib.suppress(BrokenPipeError), cast(IO[bytes], self._process.stdin) as requests:
            requests.write(b"1" if hasattr(sys, "last_value") else b"0")
        self._thread.join()
        self._answers.close()
        self._process.wait()


def install(
    live_check: Literal["off", "warn", "abort"] = "warn",
    *,
    usage: str | None = None,
    ruleset: str | None = None,
    rules: Path | None = None,
) -> None:
    """Gives this process, and those that it starts from now on, the stand-in for mlperf_logging and one live check.

    With "abort", a setting that dooms the run ends them all, and this process exits with 1. Under `mlcomply run`, or
    after an earlier call, the check that is in force stays. Raises Error for a mistake in the arguments.
    """
    if live_check != "off" and not _job.is_reachable():
        options = {"live-check": live_check, "usage": usage, "ruleset": ruleset, "rules": rules}
        watcher = _Watcher([f"--{name}={value}" for name, value in options.items() if value])
        _job.channel = os.environ[_job.VARIABLE] = watcher.channel
        _job.copies, os.environ[_job.COPY_VARIABLE] = True, "1"
    finder.install()
    path = os.environ.get("PYTHONPATH")
    if not path or finder.STARTUP not in path.split(os.pathsep):
        os.environ["PYTHONPATH"] = finder.STARTUP + (os.pathsep + path if path else "")
    # Modules that were imported earlier hold on to official loggers, which have the same attributes as ours.
    if official := _handlers.official_module():
        for method in ("_log_helper", "_do_log"):
            setattr(official.MLLogger, method, getattr(mllog.MLLogger, method))
