load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "live",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//base/files",
        "//base/files:output",
        "//base/text",
        "//compliance/findings",
        "//compliance/live/judge",
        "//compliance/render",
        "//compliance/training/live",
        "//compliance/training/log",
        "//logger:job_channel",
        "//logger:sink",
    ],
    alwayslink = True,
)
