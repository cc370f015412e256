"""Log calls. Outside a guard each returns at once. Inside one, no argument makes a call raise.

Only some ranks log, so an exception here would end those alone, and leave the others waiting for them.
"""

from __future__ import annotations

import ctypes
import functools
import operator
import sys
from collections.abc import Mapping
from typing import Any, SupportsFloat

from mlcomply import _arrays, _native
from mlcomply._guard import ScopedLogger, guards, now_ms
from mlcomply._json import as_text, encode, encode_point
from mlcomply._lines import line_of, metadata_of

# The key, file and line of each site.
_sites: dict[int | None, tuple[str, str, int]] = {}


def write(
    guard: ScopedLogger,
    kind: int,
    key: Any,
    value_json: str,
    metadata_json: str,
    file: str,
    lineno: int,
    namespace: Any = "",
    time_ms: Any = None,
) -> None:
    if type(key) is not str or type(namespace) is not str:
        key, namespace = as_text(key), as_text(namespace)
    if time_ms is not None and type(time_ms) is not int:
        time_ms = _whole_ms(key, time_ms)
    line = line_of(kind, key, value_json, metadata_json, namespace, now_ms() if time_ms is None else time_ms)
    interrupted = guard.may_block and guard.begin_call()
    if guard.prints:
        guard.flush_host_output()
    if key in ("run_start", "run_stop"):
        # The library dates run_stop itself, after it has waited for the devices.
        guard.running = key == "run_start"
        code = _native.NOT_TAKEN
    else:
        code = guard.library.mlcomply_python_log_line(line.encode())
    if code == _native.NOT_TAKEN:
        texts = map(_native.c_escaped, (key, value_json, metadata_json, file))
        time = None if time_ms is None else ctypes.pointer(ctypes.c_int64(time_ms))
        record = _native.Record(ctypes.sizeof(_native.Record), *texts, lineno, kind, _native.c_escaped(namespace), time)
        code = guard.library.mlcomply_log_record(ctypes.byref(record))
    if code or guard.may_block:
        guard.after_call(code, interrupted)


def _whole_ms(key: str, time_ms: Any) -> int | None:
    try:
        return int(_element_of(time_ms))
    except (TypeError, ValueError, OverflowError, RuntimeError, _arrays.Unreadable):
        _native.fail_log(
            f"the record {key} has the time of its call, as its time_ms is {as_text(time_ms)}; "
            "give milliseconds since 1970"
        )
        return None


@functools.lru_cache(maxsize=1024)
def _kind_of(key: str) -> int:
    return int(_native.library().mlcomply_python_kind_of(_native.c_escaped(key)))


def _write_for_caller(kind: int, key: object, value: object, metadata: Any, time_ms: object) -> None:
    if not guards or not (guard := guards[-1]).writes:
        return
    caller = sys._getframe(2)
    file, line = caller.f_code.co_filename, caller.f_lineno
    if metadata is not None and type(metadata) is not dict:
        try:
            metadata = {"metadata": metadata} if _arrays.is_framework_array(metadata) else dict(metadata)
        except Exception:
            metadata = {"metadata": metadata}
    kind = kind or _kind_of(key if type(key) is str else as_text(key))
    value_json = encode_point(key, value) if kind == _native.POINT else encode(value)
    if value_json is not None:
        write(guard, kind, key, value_json, metadata_of(file, line, metadata), file, line, "", time_ms)


def log(
    key: str, value: object = None, metadata: Mapping[str, object] | None = None, *, time_ms: int | None = None
) -> None:
    """Writes a record before it returns. A built-in key such as "run_start" has its own kind; any other is a point.

    `time_ms`, in milliseconds since 1970, dates the record in place of the clock. `start` and `end` take it too.
    """
    if guards:
        _write_for_caller(_native.BY_KEY, key, value, metadata, time_ms)


def start(
    key: str, value: object = None, metadata: Mapping[str, object] | None = None, *, time_ms: int | None = None
) -> None:
    if guards:
        _write_for_caller(_native.START, key, value, metadata, time_ms)


def end(
    key: str, value: object = None, metadata: Mapping[str, object] | None = None, *, time_ms: int | None = None
) -> None:
    if guards:
        _write_for_caller(_native.END, key, value, metadata, time_ms)


@functools.cache
def site_of(key: str, file: str, line: int) -> int | None:
    site = ctypes.c_void_p()
    texts = map(_native.c_escaped, (key, file))
    if code := _native.library().mlcomply_site_of(ctypes.byref(site), *texts, line):
        raise _native.failure(code)
    _sites[site.value] = (key, file, line)
    return site.value


def _element_of(value: Any) -> Any:
    """The one element of an array, and any other value as it is."""
    if _arrays.is_array(value):
        return _arrays.read(value, lambda array: array.item())
    return value.item() if hasattr(value, "item") else value


def _as_number(value: Any) -> int | float | None:
    try:
        value = value if type(value) is int else _element_of(value)
        return int(value) if isinstance(value, int) and -(2**63) <= value < 2**63 else float(value)
    except Exception:
        return None


def as_index(step: Any) -> int | None:
    """The step as an integer, if it is one."""
    if step is None or type(step) is int:
        return step
    try:
        return operator.index(_element_of(step))
    except Exception:
        return None


def _write_as_it_is(guard: ScopedLogger, site: int | None, value: Any, step: Any) -> None:
    key, file, line = _sites[site]
    if (value_json := encode_point(key, value)) is not None:
        metadata = metadata_of(file, line, None if step is None else {"step_num": step})
        write(guard, _kind_of(key), key, value_json, metadata, file, line)


def write_step(guard: ScopedLogger, site: int | None, value: Any, step: Any) -> None:
    """What is no number, or has no integer for its step, is written at once and as it is."""
    number = value if type(value) is float else _as_number(value)
    index = step if type(step) is int else -1 if step is None else as_index(step)
    if number is None or index is None:
        return _write_as_it_is(guard, site, value, step)
    interrupted = guard.may_block and guard.begin_call()
    library = guard.library
    code = (library.mlcomply_log_step if type(number) is float else library.mlcomply_log_step_integer)(
        site, number, index
    )
    if code or guard.may_block:
        guard.after_call(code, interrupted)


def log_step(key: str, value: SupportsFloat, step: int) -> None:
    """Queues a number, which is in the log within 100 ms. A GPU's tensor is waited for; log_deferred does not wait."""
    if guards and (guard := guards[-1]).writes:
        caller = sys._getframe(1)
        site = site_of(key if type(key) is str else as_text(key), caller.f_code.co_filename, caller.f_lineno)
        write_step(guard, site, value, step)
