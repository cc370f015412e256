"""For workspaces that depend on mlcomply through WORKSPACE."""

load(":cuda.bzl", "cuda_toolkit", "cudnn_frontend")
load(":xlsxwriter.bzl", "xlsxwriter")

# buildifier: disable=unnamed-macro
def mlcomply_dependencies():
    """Declares what //logger/cuda, //bindings and //runners need. The other libraries are the system's."""
    if not native.existing_rule("cuda"):
        cuda_toolkit(name = "cuda")
    if not native.existing_rule("cudnn_frontend"):
        cudnn_frontend(name = "cudnn_frontend")
    if not native.existing_rule("xlsxwriter"):
        xlsxwriter(name = "xlsxwriter")
