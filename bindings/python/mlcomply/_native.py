"""The C interface of mlcomply.h and python.h."""

from __future__ import annotations

import ctypes
import functools
import json
import os
import pathlib
import threading
import weakref
from ctypes import POINTER, c_char_p, c_double, c_int32, c_int64, c_size_t, c_void_p
from typing import Any, Union

from mlcomply._errors import ComplianceError, Error

Path = Union[str, os.PathLike[str]]

PROGRAM = str(pathlib.Path(__file__).with_name("bin") / "mlcomply")

OK, NOT_COMPLIANT, ERROR, NOT_TAKEN = range(4)
BY_KEY, POINT, START, END = range(4)


class Options(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        *((name, c_char_p) for name in ("model", "usage", "ruleset", "file", "if_exists", "live_check", "rules")),
        ("all_ranks", c_int64),
        ("ring_slots", c_size_t),
    )


class Record(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        *((name, c_char_p) for name in ("key", "value_json", "metadata_json", "file")),
        ("line", c_int64),
        ("kind", c_int64),
        ("name_space", c_char_p),
        ("time_ms", POINTER(c_int64)),
    )


@functools.cache
def library() -> ctypes.CDLL:
    """Loaded at the first use, since the drop-in alone needs none."""
    loaded = ctypes.CDLL(str(pathlib.Path(__file__).with_name("lib") / "libmlcomply.so"))
    loaded.mlcomply_last_error.restype = c_char_p
    loaded.mlcomply_close.argtypes = loaded.mlcomply_free.argtypes = (c_void_p,)
    loaded.mlcomply_site_of.argtypes = (c_void_p, c_char_p, c_char_p, c_int64)
    loaded.mlcomply_log_step.argtypes = (c_void_p, c_double, c_int64)
    loaded.mlcomply_log_step_integer.argtypes = (c_void_p, c_int64, c_int64)
    loaded.mlcomply_log_device.argtypes = (c_void_p, c_void_p, c_int32, c_int32, c_int32, c_void_p, c_int64, c_int64)
    loaded.mlcomply_summaries_number.argtypes = (c_void_p, c_char_p, c_double, c_int64)
    for function in (loaded.mlcomply_summaries_scalar, loaded.mlcomply_summaries_histogram):
        function.argtypes = (c_void_p, c_char_p, c_void_p, c_void_p, c_int64)
    loaded.mlcomply_summaries_text.argtypes = (c_void_p, c_char_p, c_char_p, c_int64)
    loaded.mlcomply_dump_set_step.argtypes = (c_void_p, c_int64)
    loaded.mlcomply_dump_record.argtypes = (c_void_p, c_char_p, c_void_p, c_size_t, c_void_p)
    return loaded


def failure(code: int) -> Error:
    message = library().mlcomply_last_error().decode(errors="backslashreplace")
    return ComplianceError(message) if code == NOT_COMPLIANT else Error(message)


def c_text(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} holds a NUL character")
    return text.encode(errors="surrogateescape")


def c_escaped(text: str) -> bytes:
    """Like c_text, but it spells out what C cannot take."""
    text = text.replace("\0", "\\x00")
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return text.encode(errors="backslashreplace")


def fail_log(cause: str) -> None:
    """Prints the cause, and has the guard in force raise it at its end."""
    library().mlcomply_python_fail(c_escaped(cause))


def c_json(value: object) -> bytes:
    return c_text(json.dumps(value, ensure_ascii=False, default=os.fspath))


def ask(function: str, *paths: Path, **options: object) -> list[Any]:
    """Calls a function that answers in JSON, and returns its objects."""
    text = c_char_p()
    names = (c_text(os.fspath(path)) for path in paths)
    code = getattr(library(), function)(*names, c_json(options), ctypes.byref(text))
    if text.value is None:
        raise failure(code)
    try:
        return [json.loads(line) for line in text.value.splitlines()]
    finally:
        library().mlcomply_free(text)


class Handle:
    """An open object of the C interface. It is closed when it is dropped and at exit, but not by a forked child."""

    def __init__(self, prefix: str, *arguments: bytes) -> None:
        self._prefix = prefix
        self._pointer = c_void_p()
        self._lock = threading.Lock()
        if code := getattr(library(), prefix + "open")(*arguments, ctypes.byref(self._pointer)):
            raise failure(code)
        self._closer = weakref.finalize(self, Handle._close, prefix, self._pointer, self._lock, os.getpid())

    def result_of(self, function: str, *arguments: object) -> int:
        with self._lock:
            if not self._pointer:
                raise Error("it is closed")
            return int(getattr(library(), self._prefix + function)(self._pointer, *arguments))

    def call(self, function: str, *arguments: object) -> None:
        if code := self.result_of(function, *arguments):
            raise failure(code)

    def close(self) -> None:
        self._closer()

    @staticmethod
    def _close(prefix: str, pointer: c_void_p, lock: threading.Lock, owner: int) -> None:
        if os.getpid() != owner:
            return
        with lock:
            code = getattr(library(), prefix + "close")(pointer)
            pointer.value = None
        if code:
            raise failure(code)
