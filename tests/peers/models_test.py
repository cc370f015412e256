"""The models and probes beside PyTorch, timm and the official checker."""

import copy
import json
import subprocess
import sys

import mlcomply
import numpy as np
import pytest
import timm
import torch
import torchvision
from made_up_sets import make_coco, make_imagenet, photo
from programs import CHECKER, DATA_TOOL, MPIRUN, RUN, load_dump, records, run
from safetensors.torch import load_file, save_file
from torch_twins import default_boxes, twin


def test_our_logits_are_those_of_timms_pretrained_resnet50(tmp_path):
    network = timm.create_model("resnet50.a1_in1k", pretrained=True).eval()
    save_file(network.state_dict(), tmp_path / "model.safetensors")
    (tmp_path / "model.json").write_text('{"model": "resnet50_v1.5"}')
    pixels = np.stack([photo(np.random.default_rng(seed), 224, 224) for seed in range(3)])
    images = (torch.from_numpy(pixels).permute(0, 3, 1, 2) / 255 - 0.45) / 0.225
    np.save(tmp_path / "images", images)
    with mlcomply.OperatorDump(tmp_path / "dump") as dump:
        dump.record("fc", network(images))
    flags = "diverge --model_dir . --input_file images.npy --tensor_file dump --format json --threshold"
    assert json.loads(run(RUN, flags, 1e-3, cwd=tmp_path).stdout)["compared"] == 1
    print(json.loads(run(RUN, flags, 0, cwd=tmp_path, status=1).stdout)["differences"][0]["worst"])


def test_diverge_names_the_batch_norm_with_a_wrong_epsilon(tmp_path):
    run(RUN, "train --model fashion_resnet --seed 1 --num_batches 100 --num_eval_batches 1 --train_dir", tmp_path)
    diverge = (RUN, "diverge --model_dir . --format json --tensor_file")
    run(sys.executable, "examples/dump_twin.py", tmp_path, tmp_path / "right")
    assert json.loads(run(*diverge, "right", cwd=tmp_path).stdout)["compared"] > 70
    run(sys.executable, "examples/dump_twin.py", tmp_path, tmp_path / "wrong", "--wrong_epsilon layer2.0.bn1")
    (found,) = json.loads(run(*diverge, "wrong", cwd=tmp_path, status=1).stdout)["differences"]
    assert (found["operator"], found["inputs_agree"]) == ("layer2.0.bn1", True)


def test_a_watched_training_step_equals_our_dump_of_it(tmp_path):
    flags = "train --model fashion_resnet --seed 1 --batch_size 4 --num_batches 1 --num_eval_batches 1 --dump_inputs"
    run(RUN, flags, "--dump_dir", tmp_path / "ours")
    ours = {name: torch.from_numpy(array) for (_, name), array in load_dump(tmp_path / "ours").items()}
    network = twin("fashion_resnet")[0]
    network.load_state_dict({name: ours[name] for name in network.state_dict() if name in ours})
    with mlcomply.OperatorDump(tmp_path / "theirs", inputs=True) as dump:
        dump.watch(network, backward=True)
        torch.nn.functional.cross_entropy(network(ours["input"]), ours["labels"].long()).backward()
    result = mlcomply.diff(tmp_path / "ours", tmp_path / "theirs", threshold=1e-4, ignore_missing=True)
    assert result.equal and result.compared > 110, result


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float8_e4m3fn, torch.float8_e5m2, torch.bool, torch.float16])
def test_pytorchs_types_are_dumped(tmp_path, dtype):
    tensor = torch.linspace(-3, 3, 12).view(3, 4).to(dtype).t()[1:]
    with mlcomply.OperatorDump(tmp_path) as dump:
        dump.record("x", tensor)
    assert (load_dump(tmp_path)[0, "x"] == tensor.float().numpy()).all()


def test_unusual_tensors_and_modules_are_dumped(tmp_path):
    network = torch.nn.Sequential(torch.nn.Embedding(3, 4, sparse=True), torch.nn.TransformerEncoderLayer(4, 1, 4))
    with mlcomply.OperatorDump(tmp_path) as dump:
        dump.record("negated", torch.tensor([1 + 2j]).conj().imag)
        dump.record("packed", torch.quantize_per_tensor(torch.arange(6.0).view(2, 3), 1, 0, torch.quint4x2))
        dump.watch(network, backward=True)
        for each in (network, copy.deepcopy(network)):
            each(torch.tensor([0, 2])).sum().backward()
    found = {name: array.tolist() for (_, name), array in load_dump(tmp_path).items()}
    assert (found["negated"], found["packed"]) == ([-2], [[0, 1, 2], [3, 4, 5]])
    assert {"1.self_attn", "0.weight.grad"} <= found.keys() and "1" not in found
    assert (tmp_path / "operators.txt").read_text().count("operator=input") == 1


def test_detections_are_those_of_torchvisions_suppression():
    torch.manual_seed(1)
    predictions, defaults = torch.randn(8732, 85), default_boxes()
    predictions[:, 4] += 7
    predictions[-3000:, 5:8] += 2.5
    centres = defaults[:, :2] + 0.1 * predictions[:, :2] * defaults[:, 2:]
    sizes = defaults[:, 2:] * (0.2 * predictions[:, 2:4]).exp()
    corners, scores, found = torch.cat([centres - sizes / 2, centres + sizes / 2], 1), predictions[:, 4:].softmax(1), []
    for label in range(1, 81):
        best = scores[:, label].topk(min(200, int((scores[:, label] > 0.05).sum())))
        for box in best.indices[torchvision.ops.nms(corners[best.indices], best.values, 0.5)]:
            place = torch.cat([corners[box, :2], sizes[box]]) * torch.tensor([640, 480, 640, 480])
            found.append([0, label, float(scores[box, label]), *place.tolist()])
    ours = subprocess.check_output([DATA_TOOL, "detect"], input=predictions.numpy().tobytes()).decode().splitlines()
    assert len(found) > 200
    np.testing.assert_allclose(np.loadtxt(ours), sorted(found, key=lambda row: -row[2])[:200], atol=1e-3)


def test_ssd_takes_a_resnet34_as_its_backbone(tmp_path):
    save_file(given := torchvision.models.resnet34().state_dict(), tmp_path / "resnet34")
    flags = "train --model ssd300 --batch_size 1 --num_batches 1 --num_eval_batches 1 --learning_rate 0"
    run(RUN, flags, "--backbone_model_path", tmp_path / "resnet34", "--train_dir", tmp_path)
    assert load_file(tmp_path / "model.safetensors")["layer3.5.conv2.weight"].equal(given["layer3.5.conv2.weight"])


@pytest.mark.parametrize("optimizer", ["lars", "sgd"])
def test_the_official_checker_misses_only_the_target_in_a_resnet_log(tmp_path, optimizer):
    flags = "train --model resnet50_v1.5 --ruleset 4.0.0 --batch_size 2 --num_epochs 5 --ml_perf_compliance_logging"
    run(
        RUN,
        flags,
        "--optimizer",
        optimizer,
        "--learning_rate 0.001 --data_dir",
        make_imagenet(tmp_path, 3, 4, 3),
        "--log_file",
        tmp_path / "log",
    )
    result = run(sys.executable, "-m mlperf_logging.compliance_checker --ruleset 4.0.0 log", cwd=tmp_path, status=1)
    print(output := result.stdout + result.stderr)
    complaints = [line for line in output.splitlines() if "failed" in line.lower() or "required" in line.lower()]
    assert complaints and all("eval_accuracy" in line or "FAILED" in line for line in complaints), output


def test_two_ranks_train_the_demo_to_its_target(tmp_path):
    flags = "train --model fashion_resnet --device cpu --batch_size 64 --ml_perf_compliance_logging --log_file"
    print(run(*MPIRUN, RUN, flags, tmp_path / "log").stderr)
    run(CHECKER, "check --werror", tmp_path / "log")
    assert [each["metadata"]["status"] for each in records(tmp_path / "log") if each["key"] == "run_stop"] == [
        "success"
    ]


def test_ssd_overfits_a_small_set(tmp_path):
    """Evaluated once, since a run stops at its target."""
    flags = "--seed 1 --batch_size 4 --num_epochs 400 --eval_every 400"
    flags += " --learning_rate 0.002 --warmup_epochs 30 --decay_epochs 320"
    errors = run(RUN, "train --model ssd300", flags, "--data_dir", make_coco(tmp_path, 4)).stderr
    print(errors[-300:])
    assert float(errors.split("mAP ")[-1].split()[0]) > 0.7
