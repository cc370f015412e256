"""Logs a DTensor and the result of a collective that is still under way. One rank will do for their null addresses."""

import mlcomply
from array_setup import DEVICE, logging, need_torch, no_slow_way

torch = need_torch()

from torch.distributed import _functional_collectives as collectives  # noqa: E402
from torch.distributed import tensor as dtensor  # noqa: E402

backend = "nccl" if DEVICE == "cuda" else "gloo"
torch.distributed.init_process_group(backend, store=torch.distributed.HashStore(), rank=0, world_size=1)
mesh = dtensor.init_device_mesh(DEVICE, (1,))
row = torch.arange(100.0, device=DEVICE)
replicated = dtensor.DTensor.from_local(row, mesh, [dtensor.Replicate()])

with no_slow_way(), logging() as found:
    for step in range(100):
        if step == 1 and DEVICE == "cuda":  # By now the ring is set up and the kernels are loaded.
            torch.cuda._sleep(4_000_000_000)
        mlcomply.log_deferred("element", replicated[step], step)
        mlcomply.log_deferred("reduced", collectives.all_reduce(row[step], "sum", mesh), step)
    assert DEVICE == "cpu" or not torch.cuda.current_stream().query(), "log_deferred waited for the stream"
torch.distributed.destroy_process_group()
assert found == [(key, step, step) for step in range(100) for key in ("element", "reduced")], found
