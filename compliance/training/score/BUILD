load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "score",
    srcs = glob(["*.cc"]) + ["//compliance/training/data:embedded_points"],
    hdrs = glob(["*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//base:parallel",
        "//base:status",
        "//base/files",
        "//base/files:output",
        "//base/json",
        "//base/json:reader",
        "//base/text",
        "//compliance/engine",
        "//compliance/findings",
        "//compliance/reader",
        "//compliance/rules",
        "//compliance/submission",
        "//compliance/training/log",
        "//logger:event",
        "//logger:tags",
        "//tools/vendor:boost_math",
        "//tools/vendor:fmt",
    ],
)
