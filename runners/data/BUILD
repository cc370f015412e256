load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "data",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    # For vector code in the loops over pixels.
    copts = [
        "-O3",
        "-fno-trapping-math",
    ],
    # Each data set has the same names for its own facts.
    unity = False,
    visibility = ["//tools/build:runners_users"],
    deps = [
        "//base:status",
        "//base/text",
        "//logger",
        "//runners/executor/arithmetic",
        "//tools/vendor:fmt",
        "//tools/vendor:images",
        "//tools/vendor:rapidjson",
        "//tools/vendor:zlib",
    ],
)
