"""For workspaces that depend on mlcomply through WORKSPACE."""

load(":cuda.bzl", "cuda_toolkit")

# buildifier: disable=unnamed-macro
def mlcomply_dependencies():
    """Declares what //logger/cuda, //bindings and //runners need. The other libraries are the system's."""
    if not native.existing_rule("cuda"):
        cuda_toolkit(name = "cuda")
