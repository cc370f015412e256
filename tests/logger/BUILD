load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tests/support:defs.bzl", "boost_test")

boost_test(
    name = "logger_test",
    size = "medium",
    srcs = glob(
        ["*_test.cc"],
        exclude = ["allocation_test.cc"],
    ),
    deps = [
        ":recording",
        "//logger",
        "//logger:line_format",
        "//logger:rank",
        "//logger:ring_protocol",
        "//logger:sinks",
    ],
)

# A program of its own, since it replaces operator new.
boost_test(
    name = "allocation_test",
    srcs = ["allocation_test.cc"],
    deps = ["//logger"],
)

cc_library(
    name = "recording",
    testonly = True,
    hdrs = ["recording.h"],
    visibility = ["//tests/gpu:__pkg__"],
    deps = [
        "//logger",
        "//tests/support",
    ],
)
