"""The hooks by which a dump follows a PyTorch module."""

from __future__ import annotations

import copy
import functools
import sys
import weakref
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from mlcomply import _arrays


def _tensors_in(value: Any) -> list[Any]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        return [tensor for each in value for tensor in _tensors_in(each)]
    return [value] if isinstance(value, sys.modules["torch"].Tensor) else []


def _snapshot(tensor: Any) -> Any:
    """A copy of the values that a module is about to overwrite. A tensor that cannot be read is left to be skipped."""
    try:
        return _arrays.read(tensor, lambda array: array.values.clone(), dequantize=False)
    except _arrays.Unreadable:
        return tensor


class Watch:
    """A module's output has its name, if none of its own modules ran. A name that comes again gets #2 and so on."""

    def __init__(
        self, network: Any, record: Callable[..., None], active: Callable[[], bool], inputs: bool, backward: bool
    ) -> None:
        self._record, self._active, self._dumps_inputs, self._backward = record, active, inputs, backward
        self._uses: Counter[str] = Counter()
        self._names: dict[int, tuple[weakref.ref[Any], int, str]] = {}
        self._outputs = 0
        self._open: list[tuple[int, list[tuple[str | None, Any]]]] = []
        self._hooks = [network.register_forward_pre_hook(self._begin_pass, with_kwargs=True)]
        for name, module in network.named_modules():
            if "parametrizations" not in name.split("."):
                op = name or type(module).__name__
                self._hooks += [
                    module.register_forward_pre_hook(functools.partial(self._before, name, op)),
                    module.register_forward_hook(functools.partial(self._after, op)),
                ]
        self._followed: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        self._follow_gradients(network.named_parameters())

    def __deepcopy__(self, _memo: object) -> Watch:
        """A copy of the network is not watched."""
        idle = copy.copy(self)
        idle._active, idle._open, idle._uses, idle._names = lambda: False, [], Counter(), {}
        return idle

    def remove(self) -> None:
        for hook in self._hooks:
            hook.remove()

    def _follow_gradients(self, parameters: Iterable[tuple[str, Any]]) -> None:
        is_lazy = sys.modules["torch"].nn.parameter.is_lazy
        for name, parameter in parameters if self._backward else ():
            if parameter.requires_grad and not is_lazy(parameter) and id(parameter) not in self._followed:
                self._followed[id(parameter)] = parameter
                self._hooks.append(parameter.register_hook(self._gradient_hook(name, name.rpartition(".")[0] or name)))

    def _unique(self, name: str) -> str:
        self._uses[name] += 1
        return name if self._uses[name] == 1 else f"{name}#{self._uses[name]}"

    @staticmethod
    def _version(tensor: Any) -> int:
        """It rises with each change in place."""
        return 0 if tensor.is_inference() else int(tensor._version)

    def _name(self, tensor: Any, name: str) -> str:
        unique = self._unique(name)
        self._names[id(tensor)] = (weakref.ref(tensor), self._version(tensor), unique)
        return unique

    def _known_name(self, tensor: Any) -> str | None:
        known = self._names.get(id(tensor))
        return known[2] if known and known[0]() is tensor and known[1] == self._version(tensor) else None

    def _begin_pass(self, _network: Any, arguments: Any, keywords: Any) -> None:
        self._uses.clear()
        self._names.clear()
        self._open.clear()
        for tensor in _tensors_in((arguments, keywords)) if self._active() else ():
            self._record(self._name(tensor, "input"), tensor, op="input", type="Input")

    def _before(self, path: str, op: str, module: Any, arguments: Any) -> None:
        if not self._active():
            return
        # FSDP2 and lazy modules have only now put the parameters in place that will get the gradients.
        self._follow_gradients(module.named_parameters(path, recurse=False))
        overwritten = self._dumps_inputs and getattr(module, "inplace", False)
        read = [(self._known_name(each), _snapshot(each) if overwritten else each) for each in _tensors_in(arguments)]
        for name, buffer in module.named_buffers(recurse=False):
            if buffer.is_floating_point():
                read.append((f"{op}.{name}", _snapshot(buffer) if self._dumps_inputs else buffer))
        self._open.append((self._outputs, read))

    def _after(self, op: str, module: Any, _arguments: Any, output: Any) -> None:
        earlier_outputs, read = self._open.pop() if self._open else (None, [])
        if earlier_outputs != self._outputs:
            return
        self._outputs += 1
        inputs = {name or self._unique(op + ".input"): tensor for name, tensor in read}
        inputs |= {f"{op}.{name}": parameter for name, parameter in module.named_parameters()}
        for tensor in _tensors_in(output):
            name = self._name(tensor, op)
            self._record(name, tensor, op=op, type=type(module).__name__, inputs=inputs)
            if self._backward and tensor.requires_grad:
                tensor.register_hook(self._gradient_hook(name, op))

    def _gradient_hook(self, name: str, op: str) -> Callable[[Any], None]:
        return lambda gradient: self._record(name + ".grad", gradient, op=op, type="Gradient")
