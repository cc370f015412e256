load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "cuda",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//logger/cuda:__pkg__",
        "//tools/build:probes_users",
    ],
    deps = [
        "//logger",
        "//logger/cuda:host_side",
        "//probes/tensor",
        "@cuda//:headers",
    ],
)
