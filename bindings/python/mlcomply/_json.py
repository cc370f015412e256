"""JSON as json.dumps spells it, for any value: what JSON cannot hold becomes text."""

from __future__ import annotations

import decimal
import json
import numbers
import os
from collections.abc import Mapping, Sequence, Set
from json.encoder import c_make_encoder, encode_basestring_ascii  # type: ignore[attr-defined]
from math import isfinite
from typing import Any

from mlcomply import _arrays

_MAX_DEPTH = 100
_SCALARS = (str, int, float, type(None))


def as_text(value: object) -> str:
    """Like str, but it never raises."""
    try:
        if isinstance(value, str):
            return str.__str__(value)  # The value of a string enum, and not its name.
        if isinstance(value, os.PathLike):
            return os.fsdecode(value)
        if isinstance(value, (bytes, bytearray)):
            return value.decode(errors="backslashreplace")
        if isinstance(value, Set) and value:
            # The order of a set differs from run to run.
            return "{" + ", ".join(sorted(map(repr, value))) + "}"
        # The text of a sharded tensor may start a collective, and that of a freed one reads its memory.
        return str(_converted(value) if _arrays.is_framework_array(value) else value)
    except Exception:
        return object.__repr__(value)


def _elements_of(array: Any) -> Any:
    return _arrays.read(array, lambda whole: whole.tolist())


def _converted(value: Any) -> Any:
    """The nearest that JSON has to a value of another type."""
    if _arrays.is_framework_array(value):
        try:
            return _elements_of(value)
        except _arrays.Unreadable as why:
            _arrays.say_skipped("an array within a record", why)
            return None
    try:
        if hasattr(value, "tolist") and isinstance(listed := value.tolist(), (list, tuple, bytes, *_SCALARS)):
            return listed
        if isinstance(value, (numbers.Real, decimal.Decimal)):
            return float(value)
        if isinstance(value, Mapping):
            return dict(value)
        if isinstance(value, Sequence) and not isinstance(value, (bytes, bytearray, range)):
            return list(value)
    except Exception:
        pass  # The value's own methods may raise anything.
    return as_text(value)


def _repaired(value: Any, parents: tuple[int, ...] = ()) -> Any:
    """A copy without what the encoder refuses: cycles, great depth, odd keys and integers of thousands of digits."""
    if isinstance(value, int) and value.bit_length() > 2000:
        return hex(value)
    if isinstance(value, _SCALARS):
        return value
    if id(value) in parents or len(parents) > _MAX_DEPTH:
        return "..."
    parents += (id(value),)
    if isinstance(value, dict):
        return {_repaired_key(key): _repaired(member, parents) for key, member in list(value.items())}
    if isinstance(value, (list, tuple)):
        return [_repaired(element, parents) for element in value]
    return _repaired(_converted(value), parents)


def _repaired_key(key: object) -> Any:
    return _repaired(key) if isinstance(key, _SCALARS) else as_text(key)


def encode(value: Any) -> str:
    # This is json.dumps without the steps that take most of its time.
    kind = type(value)
    try:
        if kind is int or (kind is float and isfinite(value)):
            return repr(value)
        chunks = c_make_encoder({}, _converted, encode_basestring_ascii, None, ": ", ", ", False, False, True)
        return "".join(chunks(value, 0))
    except Exception:
        pass
    try:
        return json.dumps(_repaired(value))
    except Exception:
        return json.dumps(as_text(value))


def encode_point(key: object, value: Any) -> str | None:
    """Encodes the value of a point in time. None means that the record is skipped, since its array cannot be read."""
    if type(value) not in _SCALARS and _arrays.is_framework_array(value):
        try:
            value = _elements_of(value)
        except _arrays.Unreadable as why:
            _arrays.say_skipped(as_text(key), why)
            return None
    return encode(value)
