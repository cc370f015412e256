"""Finds the ordinary tensor behind PyTorch's subclasses and wrappers, whose own address may be null."""

from __future__ import annotations

from typing import Any

import torch
from torch._subclasses import FakeTensor
from torch.utils._python_dispatch import TorchDispatchMode

from mlcomply._arrays.array import Unreadable

_SHARDED = "it is sharded, and this rank has only a part; gather or reduce it on every rank"
_NO_VALUES = "it has a shape, but no values"


class _NoCollectives(TorchDispatchMode):
    """Stops a subclass before it starts a collective, which the ranks that do not log would never join."""

    def __torch_dispatch__(self, operator: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if any(_has_own_operators(kind) for kind in types):
            return NotImplemented  # The subclass runs, and the operators that it calls come here.
        communicates = "c10d" in operator.namespace or operator.namespace in ("_dtensor", "symm_mem")
        if communicates and not operator.__name__.startswith("wait_tensor"):
            raise Unreadable(_SHARDED)
        return operator(*args, **(kwargs or {}))


def _has_own_operators(kind: Any) -> bool:
    return kind.__torch_dispatch__ is not torch.Tensor.__torch_dispatch__


def _local_part(tensor: Any) -> Any:
    """A DTensor's part on this rank, if that is all of it."""
    mesh = tensor.device_mesh
    if mesh.get_coordinate() is None:
        raise Unreadable("it is on other ranks only")
    local = tensor.to_local()
    unreduced = any(placement.is_partial() and mesh.size(i) > 1 for i, placement in enumerate(tensor.placements))
    if unreduced or local.shape != tensor.shape:
        raise Unreadable(_SHARDED)
    return local


def _computed(tensor: Any) -> Any:
    """The values of a subclass that we do not know, by its own operators."""
    with _NoCollectives():
        if type(tensor).dequantize is not torch.Tensor.dequantize:
            return tensor.dequantize()
        copy = torch.empty(tensor.shape, dtype=tensor.dtype, device=tensor.device)
        copy.copy_(tensor)
        return copy


def _inner(tensor: Any) -> Any:
    """Takes off one subclass. The distributed ones are known by their methods, since their modules have moved."""
    kind = type(tensor)
    if isinstance(tensor, FakeTensor) or torch.nn.parameter.is_lazy(tensor):
        raise Unreadable(_NO_VALUES)
    if hasattr(kind, "to_local") and hasattr(kind, "placements"):
        return _local_part(tensor)
    if hasattr(kind, "trigger_wait"):
        # The collective has started already. On a GPU it is the stream that waits for it.
        return tensor.trigger_wait()
    if not _has_own_operators(kind):
        return torch.Tensor.as_subclass(tensor, torch.Tensor)
    return tensor.values() if tensor.is_nested else _computed(tensor)


def unwrap(tensor: Any) -> Any:
    """Returns a torch.Tensor outside autograd with all of the values, or raises Unreadable."""
    functorch = torch._C._functorch
    while functorch.is_gradtrackingtensor(tensor):
        tensor = functorch.get_unwrapped(tensor)
    if functorch.is_functorch_wrapped_tensor(tensor):
        raise Unreadable("a transform such as torch.vmap is tracing it; return it from the transformed function")
    # Between its uses, a parameter under ZeRO stage 3 is an empty tensor.
    if hasattr(tensor, "ds_numel") and tensor.ds_numel != tensor.numel():
        raise Unreadable(_SHARDED)
    if type(tensor) not in (torch.Tensor, torch.nn.Parameter):
        with torch.no_grad():
            return unwrap(_inner(tensor))
    tensor = tensor.detach()
    # Under a FakeTensorMode, even a real tensor gives a fake one.
    if tensor.is_meta or type(tensor) is not torch.Tensor:
        raise Unreadable(_NO_VALUES)
    return tensor
