"""Summaries, dumps, diff and diverge, against TensorBoard and NumPy."""

import json
import resource
import signal

import mlcomply
import numpy as np
import pytest
from programs import CHECKER, RUN, SMALL, load_dump, run
from safetensors.numpy import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

TYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]


def events(folder):
    return EventAccumulator(str(folder), {"histograms": 0}).Reload()


def saved(folder, **arrays):
    folder.mkdir()
    for name, array in arrays.items():
        np.save(folder / name, array)
    return folder


def random_array(random):
    array = random.uniform(0, 100, random.integers(0, 5, random.integers(4))).astype(random.choice(TYPES))
    return np.asarray(array[(*(slice(None, None, random.choice([1, 2, -1])) for _ in array.shape), ...)].T)


def test_tensorboard_reads_a_runs_summaries(tmp_path):
    flags = "--num_batches 8 --save_summaries_steps 3 --summary_verbosity 2 --dump_steps 7 --dump_dir"
    run(RUN, "train", SMALL, flags, tmp_path / "dump", "--train_dir", tmp_path, "--summary_dir", tmp_path / "events")
    read, dump = events(tmp_path / "events"), load_dump(tmp_path / "dump")
    for tag in ("loss", "learning_rate", "accuracy", "throughput"):
        assert [each.step for each in read.Scalars(tag)] == [0, 3, 6, 7]
    assert read.Scalars("loss")[-1].value == dump[7, "loss"]
    weights = load_file(tmp_path / "model.safetensors")["fc.weight"]
    for tag, values in (("weights/fc.weight", weights), ("gradients/fc.weight", dump[7, "fc.weight.grad"])):
        histogram = read.Histograms(tag)[-1].histogram_value
        assert (histogram.min, histogram.max, sum(histogram.bucket)) == (values.min(), values.max(), 640)
    assert b"77,754 parameters" in read.Tensors("run")[0].tensor_proto.string_val[0]


def test_tensorboard_reads_what_python_adds(tmp_path):
    with mlcomply.SummaryWriter(tmp_path) as writer:
        for step, value in enumerate([1, 2.5, np.float32(3), np.array([4], np.int8)]):
            writer.add_scalar("größe", value, step)
        writer.add_histogram("spread", np.array([1, np.nan, 3, np.inf]), 0)
        writer.add_histogram("constant", np.broadcast_to(2.0, (3, 3)), 0)
        writer.add_text("note", "<b>ü</b>")
    read = events(tmp_path)
    assert [each.value for each in read.Scalars("größe")] == [1, 2.5, 3, 4]
    assert [read.Histograms(tag)[0].histogram_value.sum for tag in ("spread", "constant")] == [4, 18]
    assert read.Tensors("note")[0].tensor_proto.string_val == ["<b>ü</b>".encode()]
    with pytest.raises(mlcomply.Error, match="closed"):
        writer.add_scalar("late", 1, 0)


def test_numpy_loads_any_dump_and_diff_any_array_that_numpy_saves(tmp_path):
    random = np.random.default_rng(1)
    arrays = {f"t{i}": random_array(random) for i in range(300)}
    with mlcomply.OperatorDump(tmp_path / "ours") as dump:
        for name, array in arrays.items():
            dump.record(name, array)
    for (_, name), loaded in load_dump(tmp_path / "ours").items():
        np.testing.assert_array_equal(loaded, arrays[name], strict=True)
    for order in "CF":
        for ends in "<>":
            theirs = {name: each.astype(each.dtype.newbyteorder(ends), order) for name, each in arrays.items()}
            result = mlcomply.diff(tmp_path / "ours", saved(tmp_path / (order + ends), **theirs), threshold=0)
            assert (result.equal, result.compared) == (True, 300)


def test_the_text_has_numpys_statistics_and_keeps_a_name_as_text(tmp_path):
    values = np.array([[1, -2, np.nan], [4.5, np.inf, 0]], np.float32)
    with mlcomply.OperatorDump(tmp_path, binary=False) as dump:
        dump.record("y\n\x1b", values, op="conv", type="Conv", inputs=["x"])
    text, finite = (tmp_path / "operators.txt").read_text(), values[np.isfinite(values)]
    assert (
        f"min=-2 max=4.5 mean=0.875 l2={np.sqrt((finite**2).mean()):.6g} sd={finite.std(ddof=1):.6g} nan=1 inf=1"
        in text
    )
    assert '"y\\n\\u001b"  operator=conv type=Conv\n  layout: float32[2, 3]' in text and "inputs: x" in text


def test_a_dump_that_cannot_be_written_is_reported(tmp_path):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    assert (
        "cannot dump conv1: cannot write"
        in run(RUN, "train", SMALL, "--dump_dir", tmp_path, status=2, preexec_fn=limit).stderr
    )
    assert "already holds a dump" in run(RUN, "train", SMALL, "--dump_dir", tmp_path, status=2).stderr


def test_diff_names_the_first_tensor_its_operator_and_its_worst_element(tmp_path):
    for side, error in (("a", 0), ("b", 1)):
        with mlcomply.OperatorDump(tmp_path / side, inputs=True) as dump:
            wrong = np.array([[0, 0.1 * error], [3.0 * error, 0]])
            dump.record("y", wrong, op="scale", type="Mul", inputs={"x": np.ones(2)})
            dump.record("a", np.array([np.nan if error else 0]), op="sum", type="Sum", inputs=["y"])
            dump.record("z", np.zeros((1, 2) if error else 2))
    first, second, third = mlcomply.diff(tmp_path / "a", tmp_path / "b", only_first=False).differences
    assert (first.tensor, first.operator, first.inputs_agree, first.differing) == ("y", "scale", True, 2)
    assert (first.worst["index"], second.tensor, second.inputs_agree, third.kind) == ([1, 0], "a", False, "shape")
    both = (CHECKER, "diff", tmp_path / "a", tmp_path / "b")
    assert len(json.loads(run(*both, "--format json", status=1).stdout)["differences"]) == 1
    run(*both, "--tensor_names x,y --threshold 3")
    run(*both, "--tensor_names y --rtol 1")
    run(*both, "--tensor_names nothing", status=2)


def test_tensor_text_is_read_as_people_save_it_and_refused_where_it_contradicts_itself(tmp_path):
    random = np.random.default_rng(1)
    arrays = {f"t{i}": random.normal(size=random.integers(1, 4, random.integers(1, 4))).astype("f4") for i in range(40)}
    lines = [
        f"{name}\t{{{','.join(map(str, each.shape))}}}\t{' '.join(map(str, each.flat))}"
        for name, each in arrays.items()
    ]
    folder, text, topology = saved(tmp_path / "npy", **arrays), tmp_path / "text", tmp_path / "topology"
    for start, end in (("", "\n"), ("\ufeff", " \r\n\r\n"), ("", "\r")):
        text.write_text(start + end.join(lines), newline="")
        assert mlcomply.diff(text, folder, threshold=0).equal
    np.save(folder / "t7", arrays["t7"] + 1)
    topology.write_text("conv2d\t(Input:t5 Filter:t6#t4)\t(Output:t7)\n")
    (found,) = mlcomply.diff(text, folder, topo_file=topology).differences
    assert (found.tensor, found.operator, found.inputs_agree) == ("t7", "conv2d", True)
    text.write_text(lines[0] + "\n" + lines[1] + " 1")
    assert f"{text}:2" in run(CHECKER, "diff", text, folder, status=2).stderr
    whole = (folder / "t0.npy").read_bytes()
    for end in range(len(whole)):
        (folder / "t0.npy").write_bytes(whole[:end])
        with pytest.raises(mlcomply.Error, match=r"t0\.npy"):
            mlcomply.diff(folder, folder)


def test_diverge_finds_no_difference_in_its_own_tensors_and_marks_one_that_is_edited(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(RUN, "train", SMALL, "--num_batches 3 --train_dir model")
    run(RUN, "train", SMALL, "--num_batches 1 --init_weights model --dump_dir dump --dump_inputs")
    diverge = (RUN, "diverge --model_dir model --tensor_file")
    assert "--input_file" in run(*diverge, "dump", status=1).stdout
    assert "add --training" in run(*diverge, "dump --input_file dump/000000_input.npy", status=1).stdout
    saved(tmp_path / "renamed", input=np.ones((1, 1, 28, 28)), output=np.ones((1, 10)))
    assert "names such as output" in run(*diverge, "renamed", status=2).stderr
    replay = "--training --input_file dump/000000_input.npy"
    assert "no difference" in run(*diverge, "dump", replay, "--output_tensor 1").stdout
    run(*diverge, "tensor_output_py", replay)
    (path,) = tmp_path.glob("dump/*_layer2.0.bn2.npy")
    np.save(path, np.load(path) + 1e-3)
    assert "layer2.0.bn2" in run(*diverge, "dump", replay, "--graph net.dot --output_file diff.txt", status=1).stdout
    (marked,) = [line for line in (tmp_path / "net.dot").read_text().splitlines() if "first difference" in line]
    assert "layer2.0.bn2" in marked and "layer2.0.bn2" in (tmp_path / "diff.txt").read_text()


def test_a_lazy_dump_keeps_each_steps_own_tensors_without_a_flush(tmp_path):
    with mlcomply.OperatorDump(tmp_path, lazy=True, steps="1-2") as dump:
        dump.record("early", np.array(9))
        for step in range(4):
            dump.set_step(step)
            dump.record("x", np.array(step))
    assert load_dump(tmp_path) == {(1, "x"): 1, (2, "x"): 2}


def test_diff_says_what_its_verdict_does_not_cover(tmp_path):
    with mlcomply.OperatorDump(tmp_path / "steps") as dump:
        for step in range(2):
            dump.set_step(step)
            dump.record("x", np.array(0))
            dump.record("y", np.array(step), op="add", inputs=["x", "w"])
    flat = saved(tmp_path / "flat", x=0, y=0)
    result = mlcomply.diff(tmp_path / "steps", flat)
    assert result.equal and "only step 0" in result.notes[0]
    assert mlcomply.diff(tmp_path / "steps", flat, step=1).differences[0].inputs_agree is None
    for side, value in (("a", 2**30), ("b", 2**30 + 1)):
        (saved(tmp_path / side, x=0) / "more").symlink_to(saved(tmp_path / f"{side}_more", y=np.int32(value)))
    text = run(CHECKER, "diff", tmp_path / "a", tmp_path / "b", status=1).stdout
    assert "1073741824 against 1073741825" in text and "--topo_file" in text
    run(CHECKER, "diff", flat, flat, "--output_file", flat / "x.npy", status=2)
