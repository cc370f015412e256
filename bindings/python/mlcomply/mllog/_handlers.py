"""Hands a record's line to the handlers of a logging.Logger."""

from __future__ import annotations

import contextlib
import functools
import logging
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

_OFFICIAL_MODULE = "mlperf_logging.mllog.mllog"


def official_module() -> ModuleType | None:
    """The official logger's module, if it has been imported. The stand-in puts ours under that name."""
    module = sys.modules.get(_OFFICIAL_MODULE)
    return module if module is not None and module.__name__ == _OFFICIAL_MODULE else None


class SharedHandler(logging.StreamHandler):  # type: ignore[type-arg]
    """Prints for the shared logger, until the official package adds its handler to the same logging.Logger."""

    def filter(self, record: logging.LogRecord) -> Any:
        return official_module() is None and super().filter(record)


_PLAIN = (SharedHandler, logging.StreamHandler, logging.FileHandler)


def _writes_to(handler: Any, file: str | None) -> bool:
    if file is not None and getattr(handler, "baseFilename", None) == file:
        return True
    try:
        return _is_same(handler.stream.fileno(), file, handler.stream)
    except (AttributeError, OSError, ValueError):
        return False


@functools.lru_cache(maxsize=32)
def _is_same(descriptor: int, file: str | None, stream: object) -> bool:
    """The stream only keeps apart the answers for a descriptor that is used again."""
    return os.path.samestat(os.fstat(descriptor), os.stat(1 if file is None else file))


def report_if_deleted(handler: logging.FileHandler) -> None:
    with contextlib.suppress(AttributeError, OSError, ValueError):
        if os.fstat(handler.stream.fileno()).st_nlink == 0:
            print(
                f"mlcomply: the log file {handler.baseFilename} was deleted or replaced during the run, and its "
                "records are lost; leave it in place until the program ends",
                file=sys.stderr,
            )


def sync_files(logger: logging.Logger) -> None:
    """The node may be powered off as soon as its run has stopped."""
    for handler in logger.handlers:
        with contextlib.suppress(AttributeError, OSError, ValueError):
            os.fsync(handler.stream.fileno())  # type: ignore[attr-defined]


def _is_plain(logger: logging.Logger) -> bool:
    """Making a LogRecord takes longer than all the rest, so it is spared where nothing would look at one."""
    if logger.propagate or logger.filters or type(logger) is not logging.Logger:
        return False
    handler: Any
    for handler in logger.handlers:
        if type(handler) not in _PLAIN or handler.filters or handler.formatter or handler.stream is None:
            return False
    return True


def _write(handler: Any, line: str) -> bool:
    """Returns whether the handler takes the line."""
    if handler.level > logging.INFO or (type(handler) is SharedHandler and official_module()):
        return False
    with handler.lock:
        try:
            handler.stream.write(line + handler.terminator)
            handler.stream.flush()
        except Exception:
            handler.handleError(logging.makeLogRecord({"msg": line}))
    return True


def emit(logger: logging.Logger, line: str) -> None:
    if not (logger.isEnabledFor(logging.INFO) and _is_plain(logger)):
        return logger.info(line)
    for handler in logger.handlers:
        _write(handler, line)


def emit_to(logger: logging.Logger, line: str, wanted: Callable[[logging.Handler], bool]) -> bool:
    """Leaves out the handlers that are not wanted, and returns whether any has taken the line."""
    if not logger.isEnabledFor(logging.INFO):
        return False
    record = None if _is_plain(logger) else logger.makeRecord(logger.name, logging.INFO, "", 0, line, (), None)
    source = logger if record is None or logger.filter(record) else None
    taken = False
    while source is not None:
        for handler in source.handlers:
            if handler.level > logging.INFO or not wanted(handler):
                continue
            if _write(handler, line) if record is None else handler.handle(record):
                taken = True
        source = source.parent if source.propagate else None
    return taken


def emit_elsewhere(logger: logging.Logger, line: str, file: str | None) -> None:
    """Leaves out the handlers that write to `file`, or to standard output if that is None."""
    emit_to(logger, line, lambda handler: not _writes_to(handler, file))
