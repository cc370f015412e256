"""The logger of the drop-in."""

from __future__ import annotations

import functools
import logging
import re
import sys
import threading
import time
from types import FrameType
from typing import Any

from mlcomply import _job, _native, _records
from mlcomply._guard import guards
from mlcomply._json import encode
from mlcomply._lines import line_of, metadata_of
from mlcomply.mllog import _handlers, constants

LOG_TEMPLATE = ":::MLLOG {log_json}"

_KINDS = {"POINT_IN_TIME": _native.POINT, "INTERVAL_START": _native.START, "INTERVAL_END": _native.END}
# A record that a subclass has kept from MLLogger._do_log stays out of a guard's log too.
_passing = threading.local()


@functools.lru_cache(maxsize=1024)
def _trimmed(file: str, root_dir: str) -> str:
    try:
        # The folder is a pattern, as in the official logger.
        return re.sub(f"^{root_dir}/", "", file)
    except re.error:
        return file.removeprefix(f"{root_dir}/")


def _outermost_frame() -> FrameType:
    frame = sys._getframe()
    while frame.f_back is not None:
        frame = frame.f_back
    return frame


def get_caller(stack_index: int = 2, root_dir: str | None = None) -> dict[str, Any]:
    frame = sys._getframe(stack_index)
    file = frame.f_code.co_filename
    return {"file": file if root_dir is None else _trimmed(file, root_dir), "lineno": frame.f_lineno}


def default_logger(handler: logging.Handler) -> logging.Logger:
    logger = logging.getLogger(constants.DEFAULT_LOGGER_NAME)
    logger.propagate = False
    logger.setLevel(logging.INFO)
    handler.setLevel(logging.INFO)
    logger.addHandler(handler)
    return logger


class MLLogger:
    """Writes records to a logging.Logger and, within a ScopedLogger, to that guard's log."""

    def __init__(
        self,
        logger: logging.Logger | None = None,
        default_namespace: str = constants.DEFAULT_NAMESPACE,
        default_stack_offset: int = 1,
        default_clear_line: bool = False,
        root_dir: str | None = None,
    ) -> None:
        if logger is not None and not isinstance(logger, logging.Logger):
            raise ValueError(f"logger is a {type(logger).__name__}; give a logging.Logger")
        self.logger = logger or default_logger(logging.StreamHandler(sys.stdout))
        self.default_namespace = default_namespace
        self.default_stack_offset = default_stack_offset
        self.default_clear_line = default_clear_line
        self.root_dir = root_dir

    def start(
        self,
        key: str,
        value: Any = None,
        metadata: Any = None,
        namespace: str | None = None,
        time_ms: int | None = None,
        stack_offset: int | None = None,
        clear_line: bool | None = None,
    ) -> None:
        self._log_helper("INTERVAL_START", key, value, metadata, namespace, time_ms, stack_offset, clear_line)

    def end(
        self,
        key: str,
        value: Any = None,
        metadata: Any = None,
        namespace: str | None = None,
        time_ms: int | None = None,
        stack_offset: int | None = None,
        clear_line: bool | None = None,
    ) -> None:
        self._log_helper("INTERVAL_END", key, value, metadata, namespace, time_ms, stack_offset, clear_line)

    def event(
        self,
        key: str,
        value: Any = None,
        metadata: Any = None,
        namespace: str | None = None,
        time_ms: int | None = None,
        stack_offset: int | None = None,
        clear_line: bool | None = None,
    ) -> None:
        self._log_helper("POINT_IN_TIME", key, value, metadata, namespace, time_ms, stack_offset, clear_line)

    # Vendors' subclasses override these two, and install() gives them to the official class.
    def _log_helper(
        self,
        event_type: str,
        key: str,
        value: Any = None,
        metadata: Any = None,
        namespace: str | None = None,
        time_ms: int | None = None,
        stack_offset: int | None = None,
        clear_line: bool | None = None,
    ) -> None:
        guard = guards[-1] if guards else None
        logger = self.logger
        overridden = getattr(self._do_log, "__func__", None) is not MLLogger._do_log
        if not (guard.writes if guard else overridden or logger.isEnabledFor(logging.ERROR)):
            return
        namespace = self.default_namespace if namespace is None else namespace
        time_ms = time.time_ns() // 1_000_000 if time_ms is None else time_ms
        try:
            caller = sys._getframe(1 + (self.default_stack_offset if stack_offset is None else stack_offset))
        except ValueError:
            caller = _outermost_frame()
        file, lineno = caller.f_code.co_filename, caller.f_lineno
        if self.root_dir is not None:
            file = _trimmed(file, self.root_dir)
        if metadata is not None and (type(metadata) is not dict or "file" in metadata or "lineno" in metadata):
            metadata = _checked(self, metadata)
        kind, value_json, metadata_json = _KINDS[event_type], encode(value), metadata_of(file, lineno, metadata)
        if not guard or overridden or logger.handlers or logger.propagate:
            line = line_of(kind, key, value_json, metadata_json, namespace, time_ms)
            _passing.reached = False
            self._do_log(logging.INFO, line, self.default_clear_line if clear_line is None else clear_line)
            if key == constants.RUN_STOP:
                _handlers.sync_files(logger)
            if not _passing.reached:
                return
        if guard:
            _records.write(guard, kind, key, value_json, metadata_json, file, lineno, namespace, time_ms)

    def _do_log(self, level: int, message: str, clear_line: bool = False) -> None:
        shown = "\n" + message if clear_line else message
        if level != logging.INFO:
            return self.logger.log(level, shown)
        if _job.channel:
            _job.name_files(self.logger)
        if guards:
            _handlers.emit_elsewhere(self.logger, shown, guards[-1].file)
        elif not _job.copies:
            _handlers.emit(self.logger, shown)
        # A record that no handler takes, as on a rank that was silenced, is not in the job's log.
        elif _handlers.emit_to(self.logger, shown, lambda handler: True):
            _job.append(message)
        _passing.reached = True


def _checked(logger: MLLogger, metadata: Any) -> dict[Any, Any] | None:
    """Warns as the official logger does."""
    if not isinstance(metadata, dict):
        # An array has no truth value.
        if hasattr(metadata, "shape") or metadata:
            logger._do_log(logging.WARNING, "Metadata is not dictionary, ignored.", clear_line=True)
        return None
    if overridden := [name for name in ("file", "lineno") if name in metadata]:
        logger._do_log(logging.WARNING, f"Metadata fields overridden: {', '.join(overridden)}", clear_line=True)
    return metadata
