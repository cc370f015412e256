"""Logs, summarises and dumps a JAX state that the next step donates."""

import tempfile
from pathlib import Path

import mlcomply
from array_setup import logging, need_jax, no_slow_way

jax = need_jax()

advance = jax.jit(lambda state: jax.tree_util.tree_map(lambda each: each + 1, state), donate_argnums=0)
state = {"loss": jax.numpy.zeros(()), "weights": jax.numpy.zeros(1 << 16)}

with no_slow_way(), logging() as found, tempfile.TemporaryDirectory() as folder:
    with (
        mlcomply.SummaryWriter(Path(folder, "events")) as writer,
        mlcomply.OperatorDump(Path(folder, "dump"), binary=False, lazy=True) as dump,
    ):
        for step in range(100):
            donated, state = state, advance(state)
            assert all(each.is_deleted() for each in donated.values()), "XLA could not take the buffer"
            mlcomply.log_deferred("loss", state["loss"], step)
            writer.add_histogram("weights", state["weights"], step)
            dump.set_step(step)
            dump.record("weights", state["weights"])
    text = Path(folder, "dump/operators.txt").read_text()
assert found == [("loss", step, step + 1) for step in range(100)], found
assert all(f"min={value} max={value} " in text for value in range(1, 101)), text
