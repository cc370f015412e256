workspace(name = "mlcomply")

load("//tools/build:repositories.bzl", "offline_repositories", "optional_headers")

offline_repositories()

optional_headers(
    name = "quill",
    folder = "quill",
    variable = "QUILL_INCLUDE",
)
