"""Hands a record's line to the handlers of a logging.Logger."""

import logging
import os
from typing import Any

_PLAIN = (logging.StreamHandler, logging.FileHandler)


def emit(logger: logging.Logger, line: str) -> None:
    """Making a LogRecord takes longer than all the rest, so it is spared where nothing would look at one."""
    handlers: list[Any] = logger.handlers
    if (
        logger.propagate
        or logger.filters
        or type(logger) is not logging.Logger
        or not logger.isEnabledFor(logging.INFO)
    ):
        return logger.info(line)
    for handler in handlers:
        if type(handler) not in _PLAIN or handler.filters or handler.formatter or handler.stream is None:
            return logger.info(line)
    for handler in handlers:
        if handler.level <= logging.INFO:
            with handler.lock:
                try:
                    handler.stream.write(line + handler.terminator)
                    handler.stream.flush()
                except Exception:
                    handler.handleError(logging.makeLogRecord({"msg": line}))


def _writes_to(handler: logging.Handler, file: str | None) -> bool:
    try:
        return os.path.samestat(os.fstat(handler.stream.fileno()), os.stat(1 if file is None else file))  # type: ignore[attr-defined]
    except (AttributeError, OSError, ValueError):
        return False


def emit_elsewhere(logger: logging.Logger, line: str, file: str | None) -> None:
    """Leaves out the handlers that write to `file`, or to standard output if that is None."""
    record = logger.makeRecord(logger.name, logging.INFO, "", 0, line, (), None)
    source = logger if logger.isEnabledFor(logging.INFO) and logger.filter(record) else None
    while source is not None:
        for handler in source.handlers:
            if handler.level <= logging.INFO and not _writes_to(handler, file):
                handler.handle(record)
        source = source.parent if source.propagate else None
