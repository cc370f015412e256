"""Arrays on devices, played by objects that lend host memory. tests/frameworks/arrays_test.py has the real ones."""

import json
import weakref

import mlcomply
import numpy as np
import pytest
from mlcomply import _arrays, _notices

CUDA, ROCM = 2, 10


class OnGpu:
    """Its library computes on streams of its own, and takes every number for a stream."""

    def __init__(self, gpu=0):
        self.gpu = gpu
        self.streams = []

    def __dlpack_device__(self):
        return CUDA, self.gpu

    def __dlpack__(self, *, stream=None, dl_device=None, copy=None):
        if dl_device is None and stream < 1:
            raise RuntimeError("invalid stream handle")
        self.streams.append(stream)
        return np.ones(1, np.float32).__dlpack__()


class OnlyCopied:
    """It is on a device that the native library cannot read, and copies itself to the host as DLPack prescribes."""

    def __init__(self, device, value):
        self.device, self.value = device, value

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self, *, stream=None, dl_device=None, copy=None):
        assert dl_device == (1, 0)
        return np.array([self.value], np.float32).__dlpack__()


class CopiedByMethod(OnlyCopied):
    """Its library knows no `dl_device`, and has a method for the copy, as CuPy has."""

    def __dlpack__(self, *, stream=None):
        raise AssertionError

    def get(self):
        return np.array(self.value)


class Broken:
    def __dlpack__(self, **_):
        raise RuntimeError

    def __array__(self):
        raise RuntimeError


@pytest.fixture(autouse=True)
def nothing_said_yet(monkeypatch):
    monkeypatch.setattr(_notices, "_said", set())


@pytest.fixture
def usable_gpus(monkeypatch):
    monkeypatch.setattr(_arrays.array, "why_unusable", lambda gpu: None)


def steps_and_values(path):
    records = [json.loads(line.removeprefix(":::MLLOG ")) for line in path.read_text().splitlines()]
    return [(each["metadata"]["step_num"], each["value"]) for each in records]


@pytest.mark.parametrize(("given", "real"), [(None, 1), (0, 1), (0x7F00AB, 0x7F00AB)])
def test_the_library_is_told_the_stream_that_reads(given, real, usable_gpus):
    array = OnGpu()
    assert _arrays.borrow(array, "y", "dumps", given).stream == real
    assert array.streams == [real]


def test_a_summary_keeps_the_array_until_it_is_copied(tmp_path, usable_gpus):
    array = OnGpu()
    alive = weakref.ref(array)
    with mlcomply.SummaryWriter(tmp_path) as writer:
        writer.add_scalar("loss", array, 0)
        del array
        writer.add_histogram("weights", OnGpu(), 0)
        assert alive()
        writer.add_scalar("loss", OnGpu(), 1)
        assert not alive()


def test_a_lazy_dump_keeps_the_array_until_it_is_flushed(tmp_path, usable_gpus):
    array = OnGpu()
    alive = weakref.ref(array)
    with mlcomply.OperatorDump(tmp_path / "dump", lazy=True) as dump:
        dump.record("y", array)
        del array
        assert alive()
        dump.flush()
        assert not alive()


def test_an_input_on_another_gpu_is_dumped_by_way_of_the_host(tmp_path, usable_gpus, capfd):
    near, far = OnGpu(0), OnGpu(1)
    with mlcomply.OperatorDump(tmp_path, inputs=True) as dump:
        dump.record("y", OnGpu(0), inputs={"near": near, "far": far}, stream=5)
    assert (near.streams, far.streams) == ([5], [None])
    assert (tmp_path / "operators.txt").read_text().count("values: [1]") == 3
    assert "the dump of far" in capfd.readouterr().err


# No machine has a GPU of this number, so CUDA refuses it with or without a driver.
UNREACHABLE = [((ROCM, 0), "not on one CUDA device"), ((CUDA, 9999), "cannot use GPU 9999")]


@pytest.mark.parametrize(("device", "cause"), UNREACHABLE)
def test_a_device_that_no_kernel_reaches_is_waited_for_and_that_is_said_once(device, cause, tmp_path, capfd):
    with mlcomply.ScopedLogger("bert", file=tmp_path / "log", live_check="off"):
        for step in range(3):
            mlcomply.log_deferred("loss", OnlyCopied(device, step + 0.5), step)
    assert steps_and_values(tmp_path / "log") == [(0, 0.5), (1, 1.5), (2, 2.5)]
    with mlcomply.SummaryWriter(tmp_path / "events") as writer, mlcomply.OperatorDump(tmp_path / "dump") as dump:
        writer.add_scalar("the_tag", OnlyCopied(device, 1), 0)
        writer.add_histogram("the_tag", OnlyCopied(device, 1), 0)
        dump.record("y", CopiedByMethod(device, 7))
    assert next((tmp_path / "events").iterdir()).read_bytes().count(b"the_tag") == 2
    assert "values: [7]" in (tmp_path / "dump/operators.txt").read_text()
    (said,) = capfd.readouterr().err.splitlines()
    assert said.startswith("mlcomply: loss ") and "waiting" in said and cause in said


def test_the_slow_way_counts_steps_as_the_device_would(tmp_path):
    for name in "ab":
        with mlcomply.ScopedLogger("bert", file=tmp_path / name, live_check="off"):
            for value in range(10, 15):
                mlcomply.log_deferred("loss", OnlyCopied((ROCM, 0), value), every_n=2)
        assert steps_and_values(tmp_path / name) == [(0, 10), (2, 12), (4, 14)]


def test_an_array_that_cannot_be_read_is_skipped_and_that_is_said_once(tmp_path, capfd):
    with mlcomply.SummaryWriter(tmp_path / "events") as writer:
        for array in Broken(), Broken():
            writer.add_scalar("the_tag", array, 0)
            writer.add_histogram("another", array, 0)
    assert b"the_tag" not in next((tmp_path / "events").iterdir()).read_bytes()
    (said,) = capfd.readouterr().err.splitlines()
    assert "the summary the_tag" in said and "skipped" in said


def test_a_skipped_input_leaves_the_others_their_names(tmp_path):
    with mlcomply.OperatorDump(tmp_path / "ours", inputs=True) as dump:
        dump.record("y", np.ones(1), inputs={"words": np.array(["a"]), "x": np.full(1, 2, np.longdouble)})
    (tmp_path / "expected").mkdir()
    np.save(tmp_path / "expected/x", np.full(1, 2.0))
    np.save(tmp_path / "expected/y", np.ones(1))
    result = mlcomply.diff(tmp_path / "ours", tmp_path / "expected")
    assert (result.equal, result.compared) == (True, 2)
