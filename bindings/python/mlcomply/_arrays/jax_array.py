"""JAX's arrays. This module is imported only where JAX already is."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax

from mlcomply._arrays.array import NO_DEVICE, Array, Result, Unreadable, lend_copy
from mlcomply._dlpack import Borrowed


class JaxArray(Array):
    def __init__(self, array: Any) -> None:
        if isinstance(array, getattr(jax, "Ref", ())):
            array = array[...]
        # Under jax.grad alone, a tracer still has its value.
        if isinstance(array, jax.core.Tracer) and (array := array.to_concrete_value()) is None:
            raise Unreadable("JAX is tracing it, so it has no values; return it from the traced function")
        if not isinstance(array, jax.Array):
            array = jax.numpy.asarray(array)
        if jax.dtypes.issubdtype(array.dtype, jax.dtypes.prng_key):
            array = jax.random.key_data(array)
        if array.is_deleted():
            raise Unreadable("it was donated or deleted; pass it before the call that takes it")
        if array.is_fully_replicated and array.sharding.addressable_devices:
            array = array.addressable_data(0)
        elif getattr(getattr(array.sharding, "spec", None), "unreduced", None) or not _has_every_shard(array):
            raise Unreadable("it is sharded, and this process has only a part; gather or reduce it in every process")
        super().__init__(array)

    def device(self) -> tuple[int, int]:
        return super().device() if len(self.values.sharding.device_set) == 1 else NO_DEVICE

    def _lend_from_gpu(self, stream: int | None) -> Borrowed:
        # XLA refuses to donate a buffer that is lent, so the caller's own must not be.
        return Array(jax.device_put(self.values, self.values.sharding, may_alias=False))._lend_from_gpu(stream)

    # An explicit transfer passes jax.transfer_guard.
    def copy_to_host(self) -> Borrowed:
        return lend_copy(jax.device_get(self.values))

    def item(self) -> Any:
        return jax.device_get(self.values).item()

    def tolist(self) -> Any:
        return jax.device_get(self.values).tolist()


def _has_every_shard(array: Any) -> bool:
    parts = array.sharding.devices_indices_map(array.shape)
    # Slices have no hash before Python 3.12.
    return {repr(parts[device]) for device in array.sharding.addressable_devices} == set(map(repr, parts.values()))


def read_jax_array(array: Any, use: Callable[[Array], Result]) -> Result:
    # While JAX traces a function, even the copy of a constant would be a tracer.
    with jax.ensure_compile_time_eval():
        return use(JaxArray(array))
