load("//tools/build:unity.bzl", "cc_library")

cc_library(
    name = "ranks",
    srcs = [
        "ranks.cc",
        "watchdog.cc",
    ],
    hdrs = [
        "ranks.h",
        "watchdog.h",
    ],
    visibility = ["//tools/build:runners_users"],
    deps = [
        "//base:status",
        "//tools/vendor:fmt",
    ],
)

cc_library(
    name = "mpi",
    srcs = ["mpi_ranks.cc"],
    hdrs = ["mpi_ranks.h"],
    visibility = ["//tools/build:runners_users"],
    deps = [
        ":ranks",
        "//base:status",
        "//base/text",
        "//tools/vendor:fmt",
        "//tools/vendor:mpi",
    ],
)
