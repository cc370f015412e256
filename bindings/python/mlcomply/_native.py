"""The C interface of mlcomply.h."""

import ctypes
import functools
from ctypes import POINTER, c_char_p, c_double, c_int32, c_int64, c_size_t, c_void_p
from pathlib import Path

from mlcomply._errors import ComplianceError, Error

OK, NOT_COMPLIANT, ERROR = range(3)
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
    loaded = ctypes.CDLL(str(Path(__file__).with_name("lib") / "libmlcomply.so"))
    loaded.mlcomply_last_error.restype = c_char_p
    loaded.mlcomply_close.argtypes = loaded.mlcomply_free.argtypes = (c_void_p,)
    loaded.mlcomply_site_of.argtypes = (c_void_p, c_char_p, c_char_p, c_int64)
    loaded.mlcomply_log_step.argtypes = (c_void_p, c_double, c_int64)
    loaded.mlcomply_log_step_integer.argtypes = (c_void_p, c_int64, c_int64)
    loaded.mlcomply_log_device.argtypes = (c_void_p, c_void_p, c_int32, c_int32, c_int32, c_void_p, c_int64, c_int64)
    return loaded


def failure(code: int) -> Error:
    message = library().mlcomply_last_error().decode(errors="backslashreplace")
    return ComplianceError(message) if code == NOT_COMPLIANT else Error(message)


def c_text(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} holds a NUL character")
    return text.encode(errors="surrogateescape")
