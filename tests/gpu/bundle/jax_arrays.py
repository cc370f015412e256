"""Logs and dumps JAX arrays that are still being computed."""

import tempfile
from pathlib import Path

import mlcomply
from array_setup import logging, need_jax, no_slow_way

jax = need_jax()

# Slow enough that a read which did not wait for it would come too early.
ones = jax.numpy.ones((2048, 2048))
compute = jax.jit(lambda matrix, step: (matrix @ matrix).max() / len(matrix) * step)

with no_slow_way(), logging() as found:
    for step in range(100):
        mlcomply.log_deferred("loss", compute(ones, step), step)
assert found == [("loss", step, step) for step in range(100)], found

with no_slow_way(), tempfile.TemporaryDirectory() as folder:
    with mlcomply.OperatorDump(folder, lazy=True) as dump:
        dump.record("seven", compute(ones, 7))
    text = Path(folder, "operators.txt").read_text()
assert "values: [7" in text, text
