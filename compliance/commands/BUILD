load("//tools/build:unity.bzl", "cc_library")
load(":suites.bzl", "suite_table")

# The last suite gets the paths that no other claims.
suite_table(
    name = "suites",
    suites = [
        "inference",
        "training",
    ],
)

cc_library(
    name = "commands",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        ":suites",
        "//base/files",
        "//base/files:output",
        "//base/text",
        "//compliance/findings",
        "//compliance/live/judge",
        "//compliance/render",
        "//compliance/render/spreadsheets",
        "//compliance/suite",
        "//tools/vendor:fmt",
    ],
)
