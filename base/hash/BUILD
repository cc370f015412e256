load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "hash",
    srcs = ["digest.cc"],
    hdrs = ["digest.h"],
    visibility = ["//:__subpackages__"],
    deps = [
        "//tools/vendor:fmt",
        "//tools/vendor:openssl",
    ],
)
