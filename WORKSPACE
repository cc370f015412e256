workspace(name = "mlcomply")

load("//tools/build:cuda.bzl", "cuda_toolkit")
load("//tools/build:repositories.bzl", "offline_repositories", "optional_headers")

offline_repositories()

cuda_toolkit(name = "cuda")

optional_headers(
    name = "quill",
    folder = "quill",
    variable = "QUILL_INCLUDE",
)
