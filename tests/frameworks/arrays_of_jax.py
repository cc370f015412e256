"""JAX's arrays on two devices of each process, for arrays_test.py. The argument names the case."""

from __future__ import annotations

import ctypes
import functools
import os
import sys
from pathlib import Path
from typing import Any
from unittest import mock

import jax
import jax.numpy as jnp
import mlcomply
import numpy as np
from array_checks import expect_skip, expect_values, notices
from jax.sharding import NamedSharding, PartitionSpec
from logs import Log
from mlcomply import _arrays, _native

jax.config.update("jax_num_cpu_devices", 2)


def placed(values: Any, mesh: Any, *axes: str | None) -> Any:
    whole = np.array(values, np.float32)
    return jax.make_array_from_callback(whole.shape, NamedSharding(mesh, PartitionSpec(*axes)), lambda at: whole[at])


def kinds() -> None:
    mesh = jax.make_mesh((2,), ("x",))
    for dtype in "float32", "bfloat16", "float8_e4m3fn", "int4":
        expect_values(jnp.array(3, dtype), 3)
    with jax.set_mesh(mesh):
        replicated, sharded = placed(2.5, mesh), placed([1, 2, 3, 4], mesh, "x")
        narrow = sharded.astype("bfloat16")
        with jax.transfer_guard("disallow"):
            expect_values(replicated, 2.5)
            expect_values(sharded, [1, 2, 3, 4], slow=True)
            expect_values(narrow, [1, 2, 3, 4], slow=True)
        left, right = placed([[1, 1]], mesh, None, "x"), placed([[1], [1]], mesh, "x", None)
        expect_skip(jnp.dot(left, right, out_sharding=PartitionSpec(unreduced={"x"})), "sharded")
    expect_values(jax.random.key(7), [0, 7])
    expect_values(jax.new_ref(jnp.array(4.5)), 4.5)
    replicated.delete()
    expect_skip(replicated, "deleted")
    constant = jnp.array(1.5)

    def traced(value: Any) -> Any:
        expect_skip(value, "tracing")
        expect_values(constant, 1.5)
        return value

    def differentiated(value: Any) -> Any:
        expect_values(2 * value, 3)
        return 2 * value

    jax.jit(traced)(constant)
    jax.vmap(traced)(jnp.ones(2))
    assert jax.grad(differentiated)(constant) == 2


@functools.partial(jax.jit, donate_argnums=0)
def train(state: dict[str, Any]) -> dict[str, Any]:
    loss, gradient = jax.value_and_grad(lambda weight: weight**2)(state["weight"])
    return {"weight": state["weight"] - gradient / 4, "loss": loss + 0 * state["loss"]}


def train_and_log() -> None:
    mesh = jax.make_mesh((2,), ("x",))
    for name, place in {"single": jnp.float32, "replicated": lambda value: placed(value, mesh)}.items():
        state = {"weight": place(8.0), "loss": place(0.0)}
        with (
            notices() as said,
            jax.set_mesh(mesh if name == "replicated" else None),
            mlcomply.ScopedLogger("bert", file=name, live_check="off"),
            mlcomply.SummaryWriter(name + "-events") as writer,
            mlcomply.OperatorDump(name + "-dump", lazy=True) as dump,
        ):
            for step in range(4):
                donated, state = state, train(state)
                assert all(each.is_deleted() for each in donated.values()), "XLA could not take the buffer"
                mlcomply.log_deferred("train_loss", state["loss"], step)
                writer.add_scalar("weight", state["weight"], step)
                dump.record("weight", state["weight"])
        assert Log(Path(name))["train_loss"] == [64, 16, 4, 1] and not said.getvalue(), said.getvalue()


def train_and_log_as_on_a_gpu() -> None:
    """The arrays say that they are on a GPU, and a stand-in for the kernel reads their host memory."""
    library, kind = _native.library(), type(jnp.ones(()))
    lend = kind.__dlpack__

    def kernel(site: int, address: int, *rest: int) -> Any:
        return library.mlcomply_log_step(site, ctypes.c_float.from_address(address).value, rest[-2])

    with (
        mock.patch.object(kind, "__dlpack_device__", lambda _: (2, 0)),
        mock.patch.object(kind, "__dlpack__", lambda self, stream: lend(self)),
        mock.patch.object(_arrays.array, "why_unusable", lambda _: None),
        mock.patch.object(library, "mlcomply_log_device", side_effect=kernel) as launches,
    ):
        train_and_log()
    assert launches.call_count == 8


def processes() -> None:
    """It runs under torchrun, whose own port is taken, so the second argument names another."""
    rank = int(os.environ["RANK"])
    address = f"127.0.0.1:{sys.argv[2]}"
    jax.distributed.initialize(
        address, 2, rank, coordinator_bind_address=address, cluster_detection_method="deactivate"
    )
    mesh = jax.make_mesh((2, 2), ("process", "local"))
    replicated, within, across = (placed([1, 2], mesh, axis) for axis in (None, "local", "process"))
    if rank == 0:
        expect_values(replicated, [1, 2])
        expect_values(within, [1, 2], slow=True)
        expect_skip(across, "sharded")


globals()[sys.argv[1]]()
