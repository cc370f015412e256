"""Logs a one-element tensor of any library that speaks DLPack."""

from __future__ import annotations

import ctypes
import math
import struct
import sys
from typing import Any

from mlcomply import _native
from mlcomply._errors import Error
from mlcomply._guard import guards
from mlcomply._records import site_of, write_step

_CPU, _CUDA, _CUDA_HOST, _CUDA_MANAGED = 1, 2, 3, 13
_SIGNED, _UNSIGNED, _REAL, _BFLOAT, _BOOL = 0, 1, 2, 4, 6
_FORMATS = {
    (family, 8 * struct.calcsize(letter)): letter
    for family, letters in ((_SIGNED, "bhiq"), (_UNSIGNED, "BHIQ"), (_REAL, "efd"))
    for letter in letters
}


class _Tensor(ctypes.Structure):
    """DLTensor, with which a DLManagedTensor begins."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("family", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.c_void_p),
        ("byte_offset", ctypes.c_uint64),
    )


_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.POINTER(_Tensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _current_stream(tensor: Any) -> int:
    if (torch := sys.modules.get("torch")) and isinstance(tensor, torch.Tensor):
        return int(torch.cuda.current_stream(tensor.device).cuda_stream)
    raise Error("give log_deferred the stream on which this tensor is computed, as stream=<cudaStream_t>")


def _read(address: int, family: int, bits: int) -> Any:
    content = ctypes.string_at(address, bits // 8)
    return (
        struct.unpack("<f", b"\0\0" + content)[0]
        if family == _BFLOAT
        else struct.unpack(_FORMATS[family, bits], content)[0]
    )


def log_deferred(
    key: str, tensor: Any, step: int | None = None, *, every_n: int = 1, stream: int | None = None
) -> None:
    """Logs the tensor's one element in each step that is a multiple of `every_n`, without waiting for a GPU.

    A CUDA tensor is read by a kernel on `stream`, which for PyTorch is by default the current one. In a captured
    graph, leave out `step`: it is then how often this call has run on the device.
    """
    if not guards or not (guard := guards[-1]).ready():
        return
    if every_n < 1:
        raise ValueError("every_n must be at least 1")
    if step is not None and step % every_n:
        return
    caller = sys._getframe(1)
    site = site_of(key, caller.f_code.co_filename, caller.f_lineno)
    detached = tensor.detach() if getattr(tensor, "requires_grad", False) else tensor
    device_type = detached.__dlpack_device__()[0]
    on_gpu = device_type in (_CUDA, _CUDA_MANAGED)
    if not on_gpu and device_type not in (_CPU, _CUDA_HOST):
        raise Error(
            f"log_deferred reads the host's and CUDA's memory, not DLPack's device type {device_type}; use log_step"
        )
    # -1 asks for no synchronisation. The capsule keeps the tensor alive until the kernel is queued, and the stream's
    # order does from then on.
    capsule = detached.__dlpack__(stream=-1) if on_gpu else detached.__dlpack__()
    view = _capsule_pointer(capsule, b"dltensor").contents
    family = _UNSIGNED if view.family == _BOOL else view.family
    if (count := math.prod(view.shape[i] for i in range(view.ndim)) * view.lanes) != 1:
        raise ValueError(f"{key} has {count} elements; reduce it to one")
    if (family, view.bits) not in _FORMATS and (family, view.bits) != (_BFLOAT, 16):
        raise TypeError(f"{key} is no integer or real of a common width")
    address = view.data + view.byte_offset
    number = -1 if step is None else step
    if not on_gpu:
        if step is None and every_n > 1:
            raise ValueError("on the host, every_n needs the step")
        return guard.after_call(write_step(site, _read(address, family, view.bits), number))
    stream = _current_stream(tensor) if stream is None else stream
    code = _native.library().mlcomply_log_device(
        site, address, family, view.bits, view.device_id, stream, number, every_n
    )
    guard.after_call(code)
