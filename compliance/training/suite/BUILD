load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "suite",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base:status",
        "//base/files",
        "//base/json",
        "//base/text",
        "//compliance/engine",
        "//compliance/reader",
        "//compliance/rules",
        "//compliance/submission",
        "//compliance/suite",
        "//compliance/training/assemble",
        "//compliance/training/audit",
        "//compliance/training/live",
        "//compliance/training/log",
        "//compliance/training/plan",
        "//compliance/training/profile",
        "//compliance/training/round",
        "//compliance/training/score",
        "//logger:tags",
        "//tools/vendor:fmt",
    ],
)
