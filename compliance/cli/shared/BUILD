load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "shared",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base:status",
        "//logger:event",
        "//probes/diff",
        "//tools/vendor:cli11",
        "//tools/vendor:fmt",
    ],
)
