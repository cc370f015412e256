"""Borrows a tensor from any library that speaks DLPack."""

from __future__ import annotations

import ctypes
import sys
from typing import Any

from mlcomply._errors import Error

_CPU, _CUDA, _CUDA_HOST, _CUDA_MANAGED = 1, 2, 3, 13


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


def _plain(torch: Any, tensor: Any) -> Any:
    """The values of a PyTorch tensor, in a form that DLPack can tell."""
    if tensor.is_quantized:
        bits = {torch.quint4x2: 4, torch.quint2x4: 2}.get(tensor.dtype)
        if bits is None:
            return tensor.int_repr()
        shifts = torch.arange(0, 8, bits, dtype=torch.uint8)
        return (tensor.int_repr().view(-1, 1) >> shifts).flatten()[: tensor.numel()].view(tensor.shape) % 2**bits
    return tensor.detach().to_dense().resolve_conj().resolve_neg()


class Borrowed:
    """It keeps the tensor alive until a copy is queued, and the stream's order does from then on."""

    __slots__ = ("_capsule", "_tensor", "on_gpu", "view")

    def __init__(self, tensor: Any) -> None:
        if not hasattr(tensor, "__dlpack__"):
            raise TypeError(f"a {type(tensor).__name__} is no tensor; give an array of NumPy, PyTorch or the like")
        torch = sys.modules.get("torch")
        self._tensor = _plain(torch, tensor) if torch and isinstance(tensor, torch.Tensor) else tensor
        device_type = self._tensor.__dlpack_device__()[0]
        self.on_gpu = device_type in (_CUDA, _CUDA_MANAGED)
        if not self.on_gpu and device_type not in (_CPU, _CUDA_HOST):
            raise Error(f"DLPack's device type {device_type} cannot be read; copy the tensor to the host or to CUDA")
        try:
            # -1 asks for no synchronisation.
            self._capsule = self._tensor.__dlpack__(stream=-1) if self.on_gpu else self._tensor.__dlpack__()
        except BufferError:
            if not hasattr(self._tensor, "dtype") or not hasattr(self._tensor.dtype, "newbyteorder"):
                raise
            # NumPy lends no array that is read-only, unaligned or big-endian.
            self._capsule = self._tensor.astype(self._tensor.dtype.newbyteorder("=")).__dlpack__()
        self.view = _capsule_pointer(self._capsule, b"dltensor").contents

    @property
    def address(self) -> int:
        return ctypes.addressof(self.view)

    def stream(self, given: int | None) -> int | None:
        """For PyTorch, the current one by default."""
        if given is not None or not self.on_gpu:
            return given
        if (torch := sys.modules.get("torch")) and isinstance(self._tensor, torch.Tensor):
            return int(torch.cuda.current_stream(self._tensor.device).cuda_stream)
        raise Error("name the stream on which this tensor is computed, as stream=<cudaStream_t>")
