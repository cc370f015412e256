"""Logs and dumps PyTorch tensors on a busy stream and in a CUDA graph."""

import tempfile
from pathlib import Path

import mlcomply
from array_setup import logging, need_torch, no_slow_way

torch = need_torch()

with no_slow_way(), tempfile.TemporaryDirectory() as folder, torch.cuda.stream(torch.cuda.Stream()):
    with logging() as found:
        one = torch.ones((), device="cuda", requires_grad=True)
        for step in range(-1, 100):
            if step == 0:  # By now the ring is set up and the kernels are loaded.
                torch.cuda._sleep(2_000_000_000)
            mlcomply.log_deferred("loss", (one * step).bfloat16(), step + 1)
        assert not torch.cuda.current_stream().query(), "log_deferred waited for the stream"

        counter = torch.zeros((), device="cuda", dtype=torch.int64).add_(0)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            mlcomply.log_deferred("count", counter.add_(1), every_n=2)
        for _ in range(6):
            graph.replay()

    with mlcomply.OperatorDump(Path(folder, "dump"), lazy=True) as dump:
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            dump.record("count", counter.add_(1))
        for step in range(2):
            dump.set_step(step)
            graph.replay()
            dump.flush()
    text = Path(folder, "dump/operators.txt").read_text()
    assert "values: [7]" in text and "values: [8]" in text, text

assert found == [("loss", step + 1, step) for step in range(-1, 100)] + [
    ("count", step, step + 1) for step in (0, 2, 4)
], found

# The last GPU is not the current one, where there are several.
with no_slow_way(), logging() as found:
    mlcomply.log_deferred("far", torch.full((), 7, device=f"cuda:{torch.cuda.device_count() - 1}"), 0)
    assert torch.cuda.current_device() == 0
assert found == [("far", 0, 7)], found
