load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "training",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//tools/build:compliance_users"],
    deps = [
        "//compliance/render",
        "//compliance/render/spreadsheets",
        "//compliance/training/audit",
        "//compliance/training/suite",
    ],
    # Only users call these, and libmlcomply must have them.
    alwayslink = True,
)
