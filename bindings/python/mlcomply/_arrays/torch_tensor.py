"""PyTorch's tensors. This module is imported only where PyTorch already is."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import torch

from mlcomply._arrays.array import NO_DEVICE, Array, Result, Unreadable
from mlcomply._arrays.torch_wrappers import unwrap
from mlcomply._dlpack import NO_SYNCHRONISATION, Borrowed


class TorchTensor(Array):
    def __init__(self, tensor: Any, dequantize: bool) -> None:
        tensor = unwrap(tensor)
        if tensor.is_quantized:
            tensor = tensor.dequantize() if dequantize else _integers_of(tensor)
        elif tensor.is_nested:
            tensor = torch.cat([part.flatten() for part in tensor.unbind()])
        elif tensor.layout != torch.strided:
            _require_no_capture(tensor)
            tensor = tensor.to_dense()
        elif _exceeds_storage(tensor):
            raise Unreadable("its memory has been freed, as FSDP does with a parameter between its uses")
        super().__init__(tensor.resolve_conj().resolve_neg())

    def device(self) -> tuple[int, int]:
        return super().device() if self.values.is_cpu or self.values.is_cuda else NO_DEVICE

    def _lend_from_gpu(self, stream: int | None) -> Borrowed:
        tensor = self.values
        # PyTorch lends only tensors of its current device.
        with torch.cuda.device(tensor.device):
            current = int(torch.cuda.current_stream().cuda_stream)
            if stream not in (None, current):
                return super()._lend_from_gpu(stream)
            # PyTorch reuses memory in the order of this stream, so nothing can overwrite it before the read.
            return Borrowed(tensor, tensor.__dlpack__(stream=NO_SYNCHRONISATION), current)

    def copy_to_host(self) -> Borrowed:
        _require_no_capture(self.values)
        copy = self.values.to("cpu", copy=True)
        return Borrowed(copy, copy.__dlpack__())

    def item(self) -> Any:
        _require_no_capture(self.values)
        return self.values.item()

    def tolist(self) -> Any:
        _require_no_capture(self.values)
        return self.values.tolist()


def _exceeds_storage(tensor: Any) -> bool:
    last = tensor.storage_offset() + sum((size - 1) * stride for size, stride in zip(tensor.shape, tensor.stride()))
    return bool(tensor.numel() and (last + 1) * tensor.element_size() > tensor.untyped_storage().nbytes())


def _require_no_capture(tensor: Any) -> None:
    if tensor.is_cuda and torch.cuda.is_current_stream_capturing():
        raise Unreadable("reading it waits for the GPU, which would break the graph that is being captured")


def _integers_of(tensor: Any) -> Any:
    bits = {torch.quint4x2: 4, torch.quint2x4: 2}.get(tensor.dtype)
    if bits is None:
        return tensor.int_repr()
    shifts = torch.arange(0, 8, bits, dtype=torch.uint8)
    return (tensor.int_repr().view(-1, 1) >> shifts).flatten()[: tensor.numel()].view(tensor.shape) % 2**bits


def _read(tensor: Any, use: Callable[[Array], Result], dequantize: bool) -> Result:
    # Under torch.func's transforms, the result of every operator would be wrapped anew.
    with torch._C._DisableFuncTorch():
        return use(TorchTensor(tensor, dequantize))


_read_uncompiled = torch._disable_dynamo(_read)


def read_tensor(tensor: Any, use: Callable[[Array], Result], dequantize: bool) -> Result:
    """Within a compiled function, torch.compile would compile this code too, and anew for each kind of tensor."""
    # The wrapper imports the compiler, which takes seconds, so it is left alone in a program that has not.
    result: Result = (_read_uncompiled if "torch._dynamo" in sys.modules else _read)(tensor, use, dequantize)
    return result
