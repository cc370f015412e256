load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "render",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base/files",
        "//base/json",
        "//base/text",
        "//compliance/findings",
        "//compliance/findings:pages",
        "//compliance/suite",
        "//tools/vendor:fmt",
    ],
)
