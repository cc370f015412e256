"""JSON as json.dumps spells it, also for NumPy's and PyTorch's numbers."""

import json
from collections.abc import Callable
from typing import Any


def _plain(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")
    listed = value.tolist()
    # NumPy's long double has no Python type.
    return float(listed) if type(listed) is type(value) else listed


encode: Callable[[object], str] = json.JSONEncoder(default=_plain).encode
