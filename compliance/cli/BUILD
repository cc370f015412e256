load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "cli",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//compliance:__pkg__"],
    deps = [
        "//base:status",
        "//base/files",
        "//base/files:output",
        "//base/text",
        "//compliance/cli/shared",
        "//compliance/commands",
        "//compliance/findings",
        "//compliance/live/cluster",
        "//compliance/live/launch",
        "//compliance/render",
        "//compliance/render/pages",
        "//compliance/suite",
        "//tools/vendor:cli11",
        "//tools/vendor:fmt",
    ],
    alwayslink = True,
)
