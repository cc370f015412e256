load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "cluster",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base:status",
        "//base/files",
        "//base/process",
        "//base/text",
        "//base/text:pattern",
        "//compliance/live/judge",
        "//compliance/live/launch",
        "//compliance/render",
        "//compliance/suite",
        "//tools/vendor:fmt",
    ],
)
