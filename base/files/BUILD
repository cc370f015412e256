load("//tools/build:unity.bzl", "cc_library")

package(default_visibility = ["//:__subpackages__"])

_OUTPUT = [
    "new_file.h",
    "output_file.h",
    "write_signal_guard.h",
]

cc_library(
    name = "output",
    srcs = ["new_file.cc"],
    hdrs = _OUTPUT,
    deps = ["//base:status"],
)

cc_library(
    name = "files",
    srcs = glob(
        ["*.cc"],
        exclude = ["new_file.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = _OUTPUT,
    ),
    deps = [
        "//base:status",
        "//tools/vendor:zlib",
    ],
)
