load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "spreadsheets",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base:status",
        "//base/json",
        "//base/text",
        "//compliance/suite",
        "@xlsxwriter",
    ],
)
