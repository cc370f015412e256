"""The ranks of a job, through torch.distributed."""

from __future__ import annotations

from typing import Any

import torch
from torch import distributed

from mlcomply._errors import Error


class TorchRanks:
    def __init__(self, rank: int, size: int, device: torch.device) -> None:
        if size > 1 and not distributed.is_initialized():
            raise Error("the callback needs torch.distributed to reach the other ranks; log with mlcomply.log instead")
        self.rank, self._size, self._device = rank, size, device

    def gather(self, value: Any) -> list[Any]:
        if torch.cuda.is_initialized():
            torch.cuda.synchronize()
        if self._size == 1:
            return [value]
        values = [None] * distributed.get_world_size()
        distributed.all_gather_object(values, value)
        return values

    def mean(self, value: torch.Tensor | None) -> torch.Tensor | None:
        if self._size == 1:
            return value
        sum_and_count = torch.zeros(2, dtype=torch.float32, device=self._device)
        if value is not None:
            sum_and_count[0].copy_(value)
            sum_and_count[1].fill_(1)
        distributed.all_reduce(sum_and_count)
        return None if value is None else sum_and_count[0] / sum_and_count[1]


def copy_of_loss(loss: torch.Tensor) -> torch.Tensor:
    """A plain scalar that outlasts the step. Every rank that shares a DTensor must call this."""
    loss = loss.detach()
    whole = loss.full_tensor() if hasattr(loss, "full_tensor") else loss
    return whole.float().mean()
