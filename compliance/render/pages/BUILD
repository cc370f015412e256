load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "pages",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//base/json",
        "//compliance/findings",
        "//compliance/findings:pages",
        "//tools/vendor:fmt",
    ],
)
