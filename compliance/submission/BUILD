load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "submission",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base:parallel",
        "//base:status",
        "//base/files",
        "//base/files:output",
        "//base/hash",
        "//base/process",
        "//base/text",
        "//base/text:pattern",
        "//compliance/findings",
        "//compliance/reader",
        "//compliance/suite",
        "//tools/vendor:fmt",
    ],
)
