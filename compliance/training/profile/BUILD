load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "profile",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base:status",
        "//base/files",
        "//base/json:reader",
        "//base/text",
        "//compliance/reader",
        "//compliance/submission",
        "//compliance/training/jobs",
        "//compliance/training/log",
        "//compliance/training/score",
        "//logger:tags",
        "//tools/vendor:fmt",
    ],
)
