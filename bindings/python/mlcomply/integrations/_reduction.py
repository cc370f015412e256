"""Tells from a loss's autograd graph how the model has reduced it."""

from __future__ import annotations

from typing import Any

_MEAN = 1  # It is at::Reduction::Mean.
# The wrappers of a sharded model put a few nodes between the loss and its caller.
_MAX_NODES = 32


def is_plain_mean(loss: Any) -> bool:
    """Whether the loss is made of PyTorch's mean losses, with no factor. It is False where the graph does not show."""
    nodes, found = [loss.grad_fn], False
    for _ in range(_MAX_NODES):
        if not nodes:
            return found
        if (node := nodes.pop()) is None:
            continue
        if hasattr(node, "_saved_reduction"):
            if node._saved_reduction != _MEAN:
                return False
            found = True
        elif node.name().startswith(("Div", "Mul")):
            return False
        else:
            nodes.extend(each for each, _ in node.next_functions)
    return False
