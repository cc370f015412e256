load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//tests:__subpackages__"])

cc_library(
    name = "support",
    testonly = True,
    srcs = [
        "main.cc",
        "support.cc",
    ],
    hdrs = [
        "random_input.h",
        "support.h",
    ],
    copts = ["-O1"],
    deps = [
        "//logger:event",
        "//tools/vendor:boost_test",
    ],
    # A static Boost.Test has main(), and calls into this library.
    alwayslink = True,
)

cc_library(
    name = "reference_network",
    testonly = True,
    srcs = ["reference_network.cc"],
    hdrs = ["reference_network.h"],
    deps = [
        "//models:graph",
        "//runners/executor/arithmetic",
    ],
)
