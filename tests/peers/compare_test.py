"""Holds mlcomply against the official Python packages and PyTorch. tools/peers runs it."""

import importlib
import json
import logging
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from mlperf_compliance import resnet_log_helper, tags
from mlperf_logging.mllog.mllog import MLLogger
from torch_twins import default_boxes, ssd_loss, twin

BIN = Path(__file__).resolve().parents[2] / "bazel-bin"


def output_of(program, *arguments):
    return subprocess.run([BIN / program, *map(str, arguments)], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("model", ["fashion_resnet", "resnet50_v1.5"])
@pytest.mark.parametrize("ruleset", ["0.6.0", "5.1.0"])
def test_the_official_parser_reads_our_lines(model, ruleset):
    flags = "--data_name synthetic --batch_size 2 --num_batches 2 --num_eval_batches 1 --ml_perf_compliance_logging"
    lines = output_of(
        "runners/mlcomply-run", "train", "--model", model, "--ruleset", ruleset, *flags.split()
    ).splitlines()
    parser = importlib.import_module("mlperf_logging.compliance_checker.mlp_parser.ruleset_" + ruleset.replace(".", ""))
    records, errors = parser.parse_generator(lines)
    assert errors == []
    assert len(records) == len(lines) > 30


def test_our_lines_are_mllogs_bytes():
    lines = output_of("tests/peers/log_samples", "values").splitlines()
    written = []
    official = MLLogger(logging.Logger("official"))
    official.logger.log = lambda _level, line: written.append(line)
    for line in lines:
        record = json.loads(line.removeprefix(":::MLLOG "))
        official.event(record["key"], record["value"], record["metadata"], time_ms=record["time_ms"])
    assert len(lines) > 40000
    assert [line for line in written if line.startswith(":::")] == lines


def test_helpers_write_the_official_records(caplog):
    large, small = (
        SimpleNamespace(shape=SimpleNamespace(as_list=dims.copy)) for dims in ([1, 112, 112, 64], [1, 56, 56, 256])
    )
    resnet_log_helper.log_conv2d(large, small, 2, 256, "truncated_normal", False)
    resnet_log_helper.log_batch_norm(small, small, 0.9, 1e-5, True, False, True)
    resnet_log_helper.log_max_pool(large, small)
    resnet_log_helper.log_begin_block(large, "bottleneck_block")
    resnet_log_helper.log_projection(large, small)
    resnet_log_helper.log_end_block(small)
    ours = output_of("tests/peers/log_samples", "helpers").splitlines()
    assert [line.split(") ", 1)[1] for line in ours] == [line.split(") ", 1)[1] for line in caplog.messages]


@pytest.mark.parametrize("model", ["gnmt", "maskrcnn", "minigo", "ncf", "resnet", "ssd", "transformer"])
def test_tag_sets_are_the_official_ones(model):
    rows = output_of("compliance/mlcomply", "tags", model).splitlines()[1:]
    assert {row.split()[0] for row in rows} == set(getattr(tags, model.upper() + "_TAGS"))


def step_in_pytorch(model, folder, dtype, optimizer):
    def load(name):
        return torch.from_numpy(np.fromfile(folder / name, np.float32)).to(dtype)

    network, (channels, height, width) = twin(model)
    state = {name: t for name, t in network.to(dtype).state_dict().items() if t.is_floating_point()}
    for name, tensor in state.items():
        tensor.copy_(load(name + ".before").view_as(tensor))
    groups = [{"params": [p], "weight_decay": 0.01 * (p.dim() > 1)} for p in network.parameters()]
    images = load("images").view(-1, height, width, channels).permute(0, 3, 1, 2)
    if model == "ssd300":
        objects = load("objects").view(-1, 6).float()
        loss = ssd_loss(network(images), [objects[objects[:, 0] == i, 1:] for i in range(len(images))], default_boxes())
    else:
        smoothing = 0.1 if optimizer == "lars" else 0
        loss = torch.nn.functional.cross_entropy(network(images), load("labels").long(), label_smoothing=smoothing)
    loss.backward()
    results = {name + ".gradient": p.grad.clone() for name, p in network.named_parameters()}
    for group in groups:
        if optimizer == "lars" and (weights := group["params"][0]).dim() > 1:
            norm = weights.detach().norm()
            group["lr"] = 0.1 * float(0.001 * norm / (weights.grad.norm() + 0.01 * norm))
    torch.optim.SGD(groups, lr=0.1, momentum=0.9).step()
    return results | {name + ".after": tensor for name, tensor in state.items()} | {"loss": loss.detach()}


@pytest.mark.parametrize(
    ("model", "batch", "optimizer"),
    [("fashion_resnet", 16, "sgd"), ("fashion_resnet", 16, "lars"), ("resnet50_v1.5", 4, "sgd"), ("ssd300", 2, "sgd")],
)
def test_one_step_matches_pytorch(model, batch, optimizer, tmp_path):
    """Rounding grows through fifty fresh layers, so the yardstick is PyTorch's own float32 error."""
    output_of("tests/peers/dump_step", model, batch, tmp_path, optimizer)
    exact = step_in_pytorch(model, tmp_path, torch.float64, optimizer)
    single = step_in_pytorch(model, tmp_path, torch.float32, optimizer)
    ours = {name: torch.from_numpy(np.fromfile(tmp_path / name, np.float32)) for name in exact}

    def worst_error(results, ending):
        names = [name for name in exact if name.endswith(ending)]
        return max(float((results[n].flatten() - exact[n].flatten()).norm() / exact[n].norm()) for n in names)

    last = "heads.1.weight.gradient" if model == "ssd300" else "fc.weight.gradient"
    for ending in ("loss", last, ".gradient", "running_mean.after", "running_var.after", ".after"):
        our_error, their_error = worst_error(ours, ending), worst_error(single, ending)
        print(f"{model} {ending}: relative error {our_error:.1e}, PyTorch in float32 {their_error:.1e}")
        assert our_error <= max(3 * their_error, 1e-5)
