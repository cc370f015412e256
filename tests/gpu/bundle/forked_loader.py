"""Logs while a DataLoader forks its workers in each epoch. A fork must not part the ring's pages from the GPU."""

import mlcomply
from array_setup import DEVICE, logging, need_torch, no_slow_way

torch = need_torch()

EPOCHS, STEPS = 4, 50
loader = torch.utils.data.DataLoader(range(STEPS), num_workers=2, multiprocessing_context="fork")

with no_slow_way(), logging() as found:
    for epoch in range(EPOCHS):
        for batch in loader:
            step = epoch * STEPS + int(batch)
            mlcomply.log_deferred("loss", batch.to(DEVICE) + epoch * STEPS, step)
            # This writes to the ring's pages while the workers live, which is what would copy them.
            mlcomply.flush()
assert found == [("loss", step, step) for step in range(EPOCHS * STEPS)], found
