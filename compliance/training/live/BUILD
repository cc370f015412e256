load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "live",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base:status",
        "//base/files",
        "//base/text",
        "//compliance/suite",
        "//compliance/training/audit",
        "//compliance/training/log",
        "//compliance/training/score",
        "//logger:tags",
        "//tools/vendor:fmt",
    ],
)
