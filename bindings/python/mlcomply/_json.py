"""JSON as json.dumps spells it, also for NumPy's and PyTorch's numbers."""

from json.encoder import c_make_encoder, encode_basestring_ascii  # type: ignore[attr-defined]
from typing import Any


def _plain(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")
    listed = value.tolist()
    # NumPy's long double has no Python type.
    return float(listed) if type(listed) is type(value) else listed


# What json.dumps builds anew for each call, which is half of its time.
_chunks = c_make_encoder(None, _plain, encode_basestring_ascii, None, ": ", ", ", False, False, True)


def encode(value: object) -> str:
    return "".join(_chunks(value, 0))
