load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "reader",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base:byte_block",
        "//base/json",
        "//base/json:reader",
        "//base/text",
        "//compliance/findings",
        "//logger:event",
        "//logger:line_format",
    ],
)
