"""Under each launcher, a guard that every process opens is written by the one that PyTorch takes for rank 0."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from logs import free_port, python

# The guard opens before the ranks meet, as it does in a script that logs init_start first.
SCRIPT = """
import os, pathlib, mlcomply, torch

def report():
    pathlib.Path(f"rank-{{torch.distributed.get_rank()}}").write_text(str(early_rank))
    mlcomply.log("true_rank", torch.distributed.get_rank())

early_rank = mlcomply.rank()
with mlcomply.ScopedLogger("llama31_8b", live_check="off"):
{}
"""
PLAIN = """
    rank = int(os.environ.get("RANK") or os.environ["OMPI_COMM_WORLD_RANK"])
    torch.distributed.init_process_group("gloo", rank=rank, world_size=2)
    report()
    torch.distributed.barrier()
    torch.distributed.destroy_process_group()
"""
LIGHTNING = """
    import lightning

    class Module(lightning.LightningModule):
        def validation_step(self, batch):
            report()

    nodes = int(os.environ["NODES"])
    trainer = lightning.Trainer(accelerator="cpu", strategy="ddp", num_nodes=nodes, devices=2 // nodes, logger=False)
    trainer.validate(Module(), [0])
"""


def assert_one_rank_0(folder, runs):
    assert [each.returncode for each in runs] == [0] * len(runs), "".join(each.stderr for each in runs)
    assert {each.name: each.read_text() for each in folder.glob("rank-*")} == {"rank-0": "0", "rank-1": "1"}
    records = [json.loads(text) for each in runs for text in re.findall(":::MLLOG (.*)", each.stdout)]
    assert [each["value"] for each in records if each["key"] == "true_rank"] == [0]


@pytest.mark.parametrize("under", ["torchrun", "mpirun", "deepspeed"])
def test_a_launcher_starts_one_rank_0(tmp_path, under):
    (tmp_path / "job.py").write_text(SCRIPT.format(PLAIN))
    assert_one_rank_0(tmp_path, [python(tmp_path, "job.py", under=under)])


@pytest.mark.parametrize("nodes", [1, 2])
def test_lightning_starts_one_rank_0(tmp_path, nodes):
    (tmp_path / "job.py").write_text(SCRIPT.format(LIGHTNING))
    shared = {"NODES": str(nodes), "MASTER_PORT": str(free_port())}
    with ThreadPoolExecutor(nodes) as pool:
        runs = list(pool.map(lambda node: python(tmp_path, "job.py", NODE_RANK=str(node), **shared), range(nodes)))
    assert_one_rank_0(tmp_path, runs)
