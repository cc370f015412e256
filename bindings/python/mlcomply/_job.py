"""Tells the live check of this process's job what it cannot see in the output. logger/job_channel.h has the format."""

from __future__ import annotations

import contextlib
import json
import logging
import os
import stat
import weakref

VARIABLE = "MLCOMPLY_JOB"
COPY_VARIABLE = "MLCOMPLY_JOB_COPY"

channel = os.environ.get(VARIABLE, "")
copies = COPY_VARIABLE in os.environ
_named: weakref.WeakSet[logging.Handler] = weakref.WeakSet()


def is_reachable() -> bool:
    return bool(channel) and os.access(channel, os.W_OK)


def append(line: str) -> None:
    """It does nothing where the channel is out of reach, as in a container."""
    with contextlib.suppress(OSError):
        descriptor = os.open(channel, os.O_WRONLY | os.O_APPEND | os.O_NOFOLLOW | os.O_NONBLOCK)
        try:
            os.write(descriptor, line.encode(errors="surrogateescape") + b"\n")
        finally:
            os.close(descriptor)


def name_files(logger: logging.Logger) -> None:
    """Names each file of the logger's handlers once, before its first record."""
    for handler in logger.handlers:
        if handler in _named:
            continue
        with contextlib.suppress(AttributeError, OSError, ValueError):
            descriptor = handler.stream.fileno()  # type: ignore[attr-defined]
            _named.add(handler)
            if stat.S_ISREG((status := os.fstat(descriptor)).st_mode) and not (copies and descriptor in (1, 2)):
                file = os.readlink(f"/proc/self/fd/{descriptor}")
                append(json.dumps({"file": file, "size": status.st_size}, ensure_ascii=False))
