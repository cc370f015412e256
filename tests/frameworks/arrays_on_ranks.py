"""Distributed tensors on two ranks, for arrays_test.py. Only one rank logs, so a collective would time out."""

from __future__ import annotations

import datetime
from pathlib import Path
from typing import Any

import mlcomply
import torch
import torch.distributed as dist
from array_checks import expect_skip, expect_values, notices
from logs import Log
from torch.distributed import _functional_collectives as collectives
from torch.distributed.device_mesh import DeviceMesh, init_device_mesh
from torch.distributed.fsdp import fully_shard
from torch.distributed.tensor import DTensor, Partial, Replicate, Shard, distribute_tensor
from torch.distributed.tensor.parallel import loss_parallel
from torch.utils._pytree import tree_map_only

dist.init_process_group("gloo", timeout=datetime.timedelta(seconds=60))
rank = dist.get_rank()
mesh = init_device_mesh("cpu", (2,))
row = torch.tensor([1.0, 2.0, 3.0, 4.0])


class Gathering(torch.Tensor):
    """A subclass of somebody else's, whose every operator needs the other ranks."""

    @staticmethod
    def __new__(cls) -> Any:
        return torch.Tensor._make_wrapper_subclass(cls, ())

    @classmethod
    def __torch_dispatch__(cls, operator: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        total = torch.ones(())
        dist.all_reduce(total)
        return operator(*tree_map_only(cls, lambda _: total, args))


def placements() -> None:
    replicated = distribute_tensor(row, mesh, [Replicate()])
    sharded = distribute_tensor(row, mesh, [Shard(0)])
    on_first_alone = distribute_tensor(row[:1], mesh, [Shard(0)])
    flat = init_device_mesh("cpu", (2, 1))
    sharded_in_one = distribute_tensor(row, flat, [Replicate(), Shard(0)])
    partial_in_one = DTensor.from_local(row[1], flat, [Replicate(), Partial()])
    elsewhere = distribute_tensor(row[2], DeviceMesh("cpu", [1]), [Replicate()])
    partial = [sharded.sum(), sharded.max(), sharded.mean(), torch.linalg.vector_norm(sharded)]
    element = replicated[2]
    pending = sharded.redistribute(placements=[Replicate()], async_op=True)
    reduced = collectives.all_reduce(row, "sum", mesh)
    assert isinstance(reduced, collectives.AsyncCollectiveTensor)
    if rank == 0:
        for whole in replicated, sharded_in_one, pending:
            expect_values(whole, row.tolist())
        expect_values(element, 3)
        expect_values(partial_in_one, 2)
        expect_values(on_first_alone, [1])
        expect_values(reduced[1], 4)
        expect_values(reduced, [2, 4, 6, 8])
        for part in sharded, *partial, Gathering():
            expect_skip(part, "sharded")
        expect_skip(elsewhere, "other ranks")
    assert pending.to_local().tolist() == row.tolist() and reduced.sum() == 20


def steps_and_times() -> None:
    whole, part = (DTensor.from_local(torch.tensor(4), mesh, [each]) for each in (Replicate(), Partial()))
    with mlcomply.ScopedLogger("bert", file="steps.log", live_check="off"), notices():
        for step in whole, part:
            mlcomply.log_step("loss", 1, step)
            mlcomply.log_deferred("loss", row[0], step, every_n=2)
        mlcomply.log("dated", time_ms=whole)
    if rank == 0:
        log = Log(Path("steps.log"))
        assert log.metadata("loss", "step_num") == [4, 4, None, None] and log.records[-1]["time_ms"] == 4


def parallel_loss() -> None:
    torch.manual_seed(0)
    logits, labels = torch.randn(3, 8), torch.tensor([0, 3, 7])
    sharded = distribute_tensor(logits, mesh, [Shard(1)]).requires_grad_()
    with loss_parallel():
        loss = torch.nn.functional.cross_entropy(sharded, labels)
        if rank == 0:
            expect_values(loss, loss.to_local().item())
        loss.backward()
    torch.testing.assert_close(loss.to_local(), torch.nn.functional.cross_entropy(logits, labels))


def watched_fsdp() -> None:
    network = torch.nn.Sequential(torch.nn.Linear(4, 4), torch.nn.ReLU(inplace=True), torch.nn.Linear(4, 2))
    for module in network[0], network[2], network:
        fully_shard(module, mesh=mesh)
    gathered = []
    network[0].register_forward_pre_hook(lambda module, _: gathered.append(module.weight))
    with mlcomply.OperatorDump("fsdp" if rank == 0 else None, inputs=True) as dump, notices():
        dump.watch(network, backward=True)
        network(row[None]).sum().backward()
    if rank == 0:
        text = Path("fsdp/operators.txt").read_text()
        assert all(name in text for name in ("0.weight.grad", "2.bias.grad", "operator=2")), text
        expect_skip(network[0].weight, "sharded")
        expect_skip(gathered[0], "freed")


for case in placements, steps_and_times, parallel_loss, watched_fsdp:
    case()
    # A collective that one rank has started alone would pair up with this one.
    total = torch.tensor([10.0 + rank] * 3)
    dist.all_reduce(total)
    assert total.tolist() == [21] * 3
dist.destroy_process_group()
