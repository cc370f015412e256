"""Real arrays of PyTorch and JAX, through every call that takes one."""

from pathlib import Path
from unittest import mock

import mlcomply
import pytest
import torch
from array_checks import expect_skip, expect_values, notices
from logs import Log, free_port, python
from mlcomply import _arrays
from torch._subclasses import FakeTensorMode
from torch.utils._pytree import tree_map_only

HERE = Path(__file__).parent
VALUES = [[0.0, 1.5], [2.0, 0.0]]


class Tagged(torch.Tensor):
    """It has memory of its own, and refuses every function."""

    @classmethod
    def __torch_function__(cls, function, types, args=(), kwargs=None):
        raise NotImplementedError


class Wrapper(torch.Tensor):
    """Its own address is null."""

    @staticmethod
    def __new__(cls, inner):
        wrapper = torch.Tensor._make_wrapper_subclass(cls, inner.shape, dtype=inner.dtype)
        wrapper.inner = inner
        return wrapper

    @classmethod
    def __torch_dispatch__(cls, operator, types, args=(), kwargs=None):
        return operator(*tree_map_only(cls, lambda each: each.inner, args), **(kwargs or {}))


def quantized_by_torchao():
    from torchao.quantization import Int8WeightOnlyConfig, quantize_

    layer = torch.nn.Linear(2, 2)
    layer.weight.data = torch.tensor(VALUES)
    quantize_(layer, Int8WeightOnlyConfig())
    return layer.weight


def freed(bytes_left):
    element = torch.ones(1000)[500]
    element.untyped_storage().resize_(bytes_left)
    return element


def partitioned_by_zero():
    parameter = torch.nn.Parameter(torch.empty(0))
    parameter.ds_numel = 4
    return parameter


READABLE = {
    "parameter": lambda: torch.nn.Parameter(torch.tensor(VALUES)),
    "bfloat16": lambda: torch.tensor(VALUES).bfloat16(),
    "float8": lambda: torch.tensor(VALUES).to(torch.float8_e4m3fn),
    "coo": lambda: torch.tensor(VALUES).to_sparse(),
    "csr": lambda: torch.tensor(VALUES).to_sparse_csr(),
    "mkldnn": lambda: torch.tensor(VALUES).to_mkldnn(),
    "tagged": lambda: torch.tensor(VALUES).as_subclass(Tagged),
    "wrapper": lambda: Wrapper(torch.tensor(VALUES)),
}
UNREADABLE = {
    "meta": (lambda: torch.ones((), device="meta"), "no values"),
    "fake": (lambda: FakeTensorMode().from_tensor(torch.ones(2))[1], "no values"),
    "lazy": (lambda: torch.nn.LazyLinear(2).weight, "no values"),
    "freed": (lambda: freed(0), "freed"),
    "shrunk": (lambda: freed(2000), "freed"),
    "zero": (partitioned_by_zero, "sharded"),
}


@pytest.mark.parametrize("kind", READABLE)
def test_a_tensor_of_any_kind_is_read(kind):
    expect_values(READABLE[kind](), VALUES)


@pytest.mark.parametrize("kind", UNREADABLE)
def test_a_tensor_without_values_is_skipped(kind):
    make, cause = UNREADABLE[kind]
    expect_skip(make(), cause)


def test_an_element_of_a_wrapper_is_read():
    expect_values(Wrapper(torch.tensor([1.0, 2.5])[1]), 2.5)


@pytest.mark.parametrize("layout", [torch.strided, torch.jagged])
def test_a_nested_tensor_is_read_as_its_elements(layout):
    expect_values(torch.nested.nested_tensor([torch.ones(1), torch.zeros(2)], layout=layout), [1, 0, 0])


def test_a_weight_of_torchao_is_read_as_reals():
    pytest.importorskip("torchao")
    weight = quantized_by_torchao()
    expect_values(weight, weight.dequantize().tolist())


def test_a_quantized_number_is_logged_as_its_value(tmp_path):
    with mlcomply.ScopedLogger("bert", file=tmp_path / "log", live_check="off"):
        mlcomply.log_deferred("loss", torch.quantize_per_tensor(torch.tensor(1.5), 0.5, 10, torch.quint8), 0)
    assert Log(tmp_path / "log")["loss"] == [1.5]


def test_a_transformed_function_may_log():
    def differentiated(value):
        expect_values(2 * value, 3)
        return 2 * value

    def mapped(value):
        expect_skip(value, "vmap")
        return value

    assert torch.func.grad(differentiated)(torch.tensor(1.5)) == 2
    torch.vmap(mapped)(torch.ones(2))


def test_a_compiled_function_logs_in_every_step(tmp_path):
    compiled = []

    def backend(graph, _inputs):
        compiled.append(graph.code)
        return graph

    @torch.compile(backend=backend)
    def train(weight, step):
        loss = (weight * 2).sum()
        mlcomply.log_deferred("loss", loss, step)
        return loss + 1

    weight = torch.ones(1, requires_grad=True)
    with mlcomply.ScopedLogger("bert", file=tmp_path / "log", live_check="off"):
        for step in range(3):
            train(weight * step, step).backward()
    assert Log(tmp_path / "log")["loss"] == [0, 2, 4] and weight.grad == 6
    assert compiled and not any("detach" in code for code in compiled)


@pytest.fixture
def rocm():
    """The host's tensors say what those of PyTorch for ROCm do. It yields whether a graph is being captured."""
    with (
        mock.patch.object(torch.Tensor, "__dlpack_device__", lambda _: (10, 0)),
        mock.patch.object(torch.Tensor, "is_cuda", True),
        mock.patch.object(torch.cuda, "is_current_stream_capturing", return_value=False) as capturing,
    ):
        yield capturing


def test_a_tensor_on_rocm_is_read_the_slow_way(rocm):
    expect_values(torch.tensor(2.5), 2.5, slow=True)


def test_the_slow_way_breaks_no_capture(rocm, tmp_path):
    rocm.return_value = True
    with notices() as said, mlcomply.ScopedLogger("bert", file=tmp_path / "log", live_check="off"):
        mlcomply.log_deferred("loss", torch.ones(()))
        with mlcomply.OperatorDump(tmp_path / "dump", lazy=True) as dump:
            dump.record("y", torch.ones(()))
    assert Log(tmp_path / "log").keys == [] and said.getvalue().count("being captured") == 2


def test_a_tensor_on_a_gpu_is_lent_on_the_current_stream_of_its_device():
    with (
        mock.patch.object(torch.Tensor, "__dlpack_device__", lambda _: (2, 1)),
        mock.patch.object(torch.cuda, "device") as switch,
        mock.patch.object(torch.cuda, "current_stream", return_value=mock.Mock(cuda_stream=77)),
        mock.patch.object(_arrays.array, "why_unusable", lambda _: None),
    ):
        tensor = torch.ones(3, requires_grad=True)[1]
        borrowed = _arrays.borrow(tensor, "y", "dumps", None)
    switch.assert_called_once_with(tensor.device)
    assert (borrowed.stream, borrowed.needed_until_read, borrowed.first_element) == (77, False, tensor.data_ptr())


def test_a_watch_takes_lazy_modules_and_foreign_arguments(tmp_path):
    class Network(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.dense = torch.nn.LazyLinear(2)

        def forward(self, values, scale):
            return self.dense(values) * float(scale)

    network = Network()
    with mlcomply.OperatorDump(tmp_path) as dump:
        dump.watch(network, backward=True)
        for step in range(2):
            dump.set_step(step)
            network(torch.ones(1, 3), torch.ones(()).numpy()).sum().backward()
    assert len(list(tmp_path.rglob("*dense.weight.grad*.npy"))) == 2


def test_a_watch_skips_a_pass_without_values(tmp_path):
    network = torch.nn.Sequential(torch.nn.BatchNorm1d(3), torch.nn.ReLU(inplace=True)).to("meta")
    with notices() as said, mlcomply.OperatorDump(tmp_path, inputs=True) as dump:
        dump.watch(network, backward=True)
        network(torch.ones(2, 3, device="meta")).sum().backward()
    assert said.getvalue().count("\n") == 1 and not list(tmp_path.rglob("*.npy"))


def passes(folder, *arguments, under="python"):
    result = python(folder, *arguments, under=under)
    assert result.returncode == 0, result.stderr


def test_distributed_tensors_start_no_collective(tmp_path):
    passes(tmp_path, HERE / "arrays_on_ranks.py", under="torchrun")


def test_arrays_of_jax(tmp_path):
    passes(tmp_path, HERE / "arrays_of_jax.py", "kinds")


@pytest.mark.parametrize("case", ["train_and_log", "train_and_log_as_on_a_gpu"])
def test_a_jax_loop_with_a_donated_state_logs_its_loss(case, tmp_path):
    passes(tmp_path, HERE / "arrays_of_jax.py", case)


def test_arrays_of_jax_in_two_processes(tmp_path):
    passes(tmp_path, HERE / "arrays_of_jax.py", "processes", free_port(), under="torchrun")
