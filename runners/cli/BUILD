load("//tools/build:unity.bzl", "cc_library")

# The whole program but for its GPU, in whose place the tests link a simulator.
cc_library(
    name = "cli",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:runners_users"],
    deps = [
        "//base:status",
        "//base/files",
        "//base/files:output",
        "//base/text",
        "//compliance/cli/shared",
        "//runners/backends/cpu",
        "//runners/bench",
        "//runners/executor/ranks:mpi",
        "//runners/train",
        "//runners/train:diverge",
        "//runners/train:options",
        "//runners/train:submission",
        "//runners/train/saving",
        "//tools/vendor:cli11",
    ],
    alwayslink = True,
)
