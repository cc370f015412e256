workspace(name = "mlcomply")

load("//tools/build:dependencies.bzl", "mlcomply_dependencies")
load("//tools/build:repositories.bzl", "offline_repositories", "optional_headers")

offline_repositories()

mlcomply_dependencies()

optional_headers(
    name = "quill",
    folder = "quill",
    variable = "QUILL_INCLUDE",
)
