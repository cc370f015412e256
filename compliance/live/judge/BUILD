load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "judge",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base:status",
        "//base/files",
        "//base/process",
        "//base/text",
        "//compliance/findings",
        "//compliance/render",
        "//compliance/suite",
        "//tools/vendor:fmt",
    ],
)
