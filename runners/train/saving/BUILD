load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "saving",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:runners_users"],
    deps = [
        "//base:status",
        "//base/files",
        "//base/files:output",
        "//base/json",
        "//base/json:reader",
        "//base/text",
        "//models:ssd",
        "//probes/diff",
        "//probes/tensor",
        "//runners/executor",
        "//runners/train:options",
        "//tools/vendor:fmt",
        "//tools/vendor:zlib",
    ],
)
