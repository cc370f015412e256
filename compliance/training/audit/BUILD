load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "audit",
    srcs = glob(["*.cc"]) + ["//compliance/training/data:embedded_submission"],
    hdrs = glob(["*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//base:parallel",
        "//base:status",
        "//base/files",
        "//base/json",
        "//base/json:reader",
        "//base/text",
        "//compliance/engine",
        "//compliance/findings",
        "//compliance/reader",
        "//compliance/rules",
        "//compliance/submission",
        "//compliance/training/log",
        "//compliance/training/score",
        "//logger:tags",
        "//tools/vendor:fmt",
    ],
)
