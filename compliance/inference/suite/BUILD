load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "suite",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base/files",
        "//base/json",
        "//base/text",
        "//compliance/inference",
        "//compliance/submission",
        "//compliance/suite",
        "//logger:tags",
        "//tools/vendor:fmt",
    ],
)
