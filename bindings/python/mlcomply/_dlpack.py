"""What a library lends through DLPack."""

from __future__ import annotations

import ctypes
import math
import struct
from typing import Any

HOST_TYPES = (1, 3)  # Ordinary and pinned memory.
CUDA_TYPES = (2, 13)  # Device and managed memory.
# As DLPack numbers streams. The first is also the value of cudaStreamLegacy.
DEFAULT_STREAM, NO_SYNCHRONISATION = 1, -1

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


class Borrowed:
    """Keeps a tensor alive. One on a GPU has a `stream`, on which it is to be read.

    Unless it is `needed_until_read`, it may be let go as soon as that read is queued.
    """

    __slots__ = ("_capsule", "_tensor", "needed_until_read", "stream", "view")

    def __init__(self, tensor: Any, capsule: object, stream: int | None = None, needed_until_read: bool = False):
        self._tensor, self._capsule = tensor, capsule
        self.stream, self.needed_until_read = stream, needed_until_read
        self.view = _capsule_pointer(capsule, b"dltensor").contents
        if not self.view.data and self.count:
            raise BufferError("it has no address")

    @property
    def on_gpu(self) -> bool:
        return self.stream is not None

    @property
    def address(self) -> int:
        """The address of the DLTensor, and not of its elements."""
        return ctypes.addressof(self.view)

    @property
    def first_element(self) -> int:
        return int(self.view.data + self.view.byte_offset)

    @property
    def count(self) -> int:
        return int(math.prod(self.view.shape[i] for i in range(self.view.ndim)) * self.view.lanes)

    @property
    def scalar_type(self) -> tuple[int, int] | None:
        """The family and the bits, if the tensor is one integer or real of a common width."""
        found = (_UNSIGNED if self.view.family == _BOOL else self.view.family, self.view.bits)
        return found if self.count == 1 and (found in _FORMATS or found == (_BFLOAT, 16)) else None

    def read_scalar(self) -> Any:
        """Reads the one element of a tensor on the host."""
        if (scalar_type := self.scalar_type) is None:
            raise ValueError("it is not one number")
        content = ctypes.string_at(self.first_element, self.view.bits // 8)
        if scalar_type == (_BFLOAT, 16):
            return struct.unpack("<f", b"\0\0" + content)[0]
        return struct.unpack(_FORMATS[scalar_type], content)[0]
