load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = [
    "//runners:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "graph",
    srcs = ["graph.cc"],
    hdrs = ["graph.h"],
    deps = ["//logger"],
)

cc_library(
    name = "resnet",
    srcs = ["resnet.cc"],
    hdrs = ["resnet.h"],
    deps = [
        ":graph",
        "//logger",
    ],
)
