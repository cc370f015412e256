load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "round",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base:parallel",
        "//base:status",
        "//base/files",
        "//compliance/submission",
        "//compliance/training/audit",
        "//compliance/training/log",
        "//compliance/training/profile",
        "//compliance/training/score",
        "//tools/vendor:fmt",
    ],
)
