"""What the package says on standard error."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Hashable

_said: set[Hashable] = set()


def say(message: str) -> None:
    # A stream that is closed or broken, or a signal handler that has interrupted a print, must not end the run.
    with contextlib.suppress(AttributeError, OSError, RuntimeError, ValueError):
        sys.stderr.write(f"mlcomply: {message}\n")
        sys.stderr.flush()


def say_once(topic: Hashable, message: str) -> None:
    """Says the first message of each topic in the life of the process."""
    if topic not in _said:
        _said.add(topic)
        say(message)
