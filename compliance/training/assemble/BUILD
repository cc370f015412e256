load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "assemble",
    srcs = glob(["*.cc"]) + ["//compliance/training/data:embedded_system"],
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base:status",
        "//base/files",
        "//base/files:output",
        "//base/hash",
        "//base/json",
        "//base/json:reader",
        "//base/text",
        "//compliance/reader",
        "//compliance/rules",
        "//compliance/submission",
        "//compliance/training/audit",
        "//compliance/training/jobs",
        "//compliance/training/log",
        "//compliance/training/score",
        "//logger:tags",
        "//tools/vendor:fmt",
    ],
)
