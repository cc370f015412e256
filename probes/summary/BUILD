load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "summary",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    linkopts = ["-pthread"],
    visibility = ["//visibility:public"],
    deps = [
        "//base:status",
        "//base/files:output",
        "//base/text:utf8",
        "//logger:process",
        "//probes/tensor",
        "//tools/vendor:protozero",
    ],
    alwayslink = True,
)
