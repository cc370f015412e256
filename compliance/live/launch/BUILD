load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "launch",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base:status",
        "//base/files",
        "//base/json:reader",
        "//base/process",
        "//base/text",
        "//compliance/live/judge",
        "//compliance/reader",
        "//logger:job_channel",
        "//logger:rank",
        "//tools/vendor:fmt",
    ],
)
