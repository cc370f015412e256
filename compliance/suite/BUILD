load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "suite",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base:parallel",
        "//base:status",
        "//base/files",
        "//base/json",
        "//base/text",
        "//compliance/findings",
        "//compliance/reader",
        "//logger:tags",
        "//tools/vendor:fmt",
    ],
)
